// The evaluator on its own input, with no Clang and no other process in between.

#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "analyzer/cost/shared_analysis.h"
#include "tests/support/ir_kernel.h"

namespace lds::test {
namespace {

using Lines = std::multiset<std::string>;

/// Each execution as its count, its lanes, and the addresses of its first two lanes.
Lines executions_of(const AccessProfile& profile) {
  Lines lines;
  for (const Execution& execution : profile.alternatives.at(0).executions) {
    const Pattern& pattern = profile.patterns.at(execution.pattern);
    lines.insert(fmt::format("{} x lanes {} at {}, {}", execution.times, format_lanes(pattern.active.may),
                             pattern.addresses[0], pattern.addresses[1]));
  }
  return lines;
}

AccessProfile evaluate_with(const IrKernel& kernel, EvaluationRequest request, unsigned parameter, std::int64_t value) {
  request.launch.values[parameter] = value;
  return evaluate(kernel.lowered(), request);
}

TEST_CASE("all waves of all blocks share one pattern if they differ only by a shift") {
  const IrKernel kernel("stride.ll");
  CHECK(executions_of(evaluate_with(kernel, kernel.request(256, 1000), 0, 3)) == Lines{"8000 x lanes 0-31 at 0, 12"});
}

TEST_CASE("an unknown factor of the lane scatters a pattern, and names its argument") {
  const IrKernel kernel("stride.ll");
  const Pattern pattern = evaluate(kernel.lowered(), kernel.request(32)).patterns.at(0);
  CHECK(pattern.scatter.value().step == 4);
  CHECK(!pattern.scatter->is_random);
  CHECK(kernel.view().describe(pattern.cause) == "'stride'");
}

TEST_CASE("a bounds check splits the grid into inner blocks and an edge, in steps that do not grow with the grid") {
  const IrKernel kernel("bounds_check.ll");
  EvaluationRequest request = kernel.request(32, 32);
  CHECK(executions_of(evaluate_with(kernel, request, 0, 1000)) ==
        Lines{"31 x lanes 0-31 at 0, 4", "1 x lanes 0-7 at 0, 4"});

  request = kernel.request(32, 50'000'000);
  request.steps = 1000;
  CHECK(executions_of(evaluate_with(kernel, request, 0, 32'000'008)) ==
        Lines{"1000000 x lanes 0-31 at 0, 4", "1 x lanes 0-7 at 0, 4"});
  request.plain_walk = true;
  CHECK(evaluate_with(kernel, request, 0, 32'000'008).ending == Ending::out_of_steps);
}

TEST_CASE("a check against an unknown size is assumed to pass, unless nothing may be assumed") {
  const IrKernel kernel("bounds_check.ll");
  EvaluationRequest request = kernel.request(32);
  const AccessProfile assumed = evaluate(kernel.lowered(), request);
  CHECK(assumed.assumed_checks);
  CHECK(assumed.patterns.at(0).active.must == first_lanes(32));

  request.assumes = false;
  const AccessProfile open = evaluate(kernel.lowered(), request);
  CHECK(!open.assumed_checks);
  CHECK(open.patterns.at(0).active.must == 0);
}

TEST_CASE("a loop whose addresses repeat is proved to, and gives what the plain walk gives") {
  const IrKernel kernel("swizzled_loop.ll");
  EvaluationRequest request = kernel.request(32);
  request.steps = 5000;
  CHECK(executions_of(evaluate_with(kernel, request, 0, 4'000'001)) ==
        Lines{"1000001 x lanes 0-31 at 0, 4", "1000000 x lanes 0-31 at 0, -4", "1000000 x lanes 0-31 at 0, 4",
              "1000000 x lanes 0-31 at 0, -4"});

  const std::int64_t trips = GENERATE(1, 2, 7, 100);
  const Lines proved = executions_of(evaluate_with(kernel, request, 0, trips));
  request.plain_walk = true;
  CHECK(proved == executions_of(evaluate_with(kernel, request, 0, trips)));
}

TEST_CASE("a loop of unknown length is noted with the instructions in it") {
  const IrKernel kernel("swizzled_loop.ll");
  const AccessProfile profile = evaluate(kernel.lowered(), kernel.request(32));
  CHECK(profile.ending == Ending::complete);
  CHECK(kernel.view().describe(profile.repetition_of(0)) == "'n'");
}

TEST_CASE("lanes may take a branch on data, together or each by itself, and must reach what follows it") {
  const IrKernel kernel("unknown_branch.ll");
  const std::int64_t step = GENERATE(0, 1);
  const AccessProfile profile = evaluate_with(kernel, kernel.request(32), 1, step);
  const ActiveLanes& inside = profile.patterns.at(0).active;
  CHECK(inside.may == first_lanes(32));
  CHECK(inside.must == 0);
  CHECK(inside.moves_as_one() == (step == 0));
  CHECK(profile.patterns.at(1).active == ActiveLanes{first_lanes(32), first_lanes(32)});
}

TEST_CASE("a masked index from memory reaches only so far") {
  const IrKernel kernel("gather.ll");
  const Scatter scatter = evaluate(kernel.lowered(), kernel.request(32)).patterns.at(0).scatter.value();
  CHECK(scatter.step == 4);
  CHECK(scatter.reach == 63 * 4);
  CHECK(scatter.is_random);
}

TEST_CASE("IR from another frontend goes through the AMD back end, and is costed on its own line") {
  const IrKernel kernel("amd_column.ll", "gfx942", 3);
  const KernelView view = kernel.view();
  const SharedAccess access = analyse_shared(view, kernel.request(64)).accesses.at(0).access;
  CHECK(access.location == Location{"column.py", 3, 5});
  CHECK(access.array == "tile");
  CHECK(access.instruction == "ds_write_b32");
  CHECK(access.cycles.low == 64);
}

}  // namespace
}  // namespace lds::test
