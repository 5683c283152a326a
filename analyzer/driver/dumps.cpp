#include "analyzer/driver/dumps.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/IR/Function.h>

#include "analyzer/cost/pattern_cost.h"

namespace lds {
namespace {

std::string heading(std::string_view what, const KernelView& view) {
  return fmt::format("== {} of {} on {}", what, view.kernel().name, view.target().name);
}

std::string describe(const KernelView& view, unsigned number) {
  const MemoryInstruction& instruction = view.lowered().instructions[number];
  const SourceAccess& source = view.source_of(instruction);
  constexpr std::array kSpaces = {"shared", "global", "shared or global"};
  std::string text = fmt::format("#{} at {}:{}: {} {}, {} bytes", number, source.location.line, source.location.column,
                                 kSpaces.at(static_cast<std::size_t>(instruction.space)),
                                 name_of(instruction.shape.operation), instruction.shape.bytes);
  if (instruction.space != Space::global) text += ", " + instruction.name;
  if (!source.array.empty()) text += fmt::format(", '{}'", source.array);
  for (const ArrayId& array : instruction.arrays) text += fmt::format(" ({})", array.symbol);
  for (const Location& other : view.other_locations_of(instruction))
    text += fmt::format(", with {}:{}", other.line, other.column);
  return text;
}

/// Such as "0, 128, ..., 3968", where the steps are even.
std::string list_addresses(const Pattern& pattern) {
  std::vector<std::int64_t> addresses;
  for (const unsigned lane : EachLane(pattern.active.may)) addresses.push_back(pattern.addresses[lane]);
  const auto is_uneven = [&](std::int64_t a, std::int64_t b) { return b - a != addresses[1] - addresses[0]; };
  if (addresses.size() < 4 || std::ranges::adjacent_find(addresses, is_uneven) != addresses.end())
    return fmt::format("{}", fmt::join(addresses, ", "));
  return fmt::format("{}, {}, ..., {}", addresses[0], addresses[1], addresses.back());
}

std::string describe(const KernelView& view, const Execution& execution, const Pattern& pattern) {
  std::string text = fmt::format("#{} x{}: lanes {} at bytes {}", execution.instruction, execution.times,
                                 format_lanes(pattern.active.may), list_addresses(pattern));
  if (pattern.active.must != pattern.active.may)
    text += "; which lanes run depends on " + view.describe(pattern.active.cause);
  if (pattern.shift != 0) text += fmt::format("; all plus a multiple of {}", pattern.shift);
  if (pattern.scatter) text += fmt::format("; each plus its own multiple of {}", pattern.scatter->step);
  if (pattern.cause) text += ", by " + view.describe(pattern.cause);
  const MemoryInstruction& instruction = view.lowered().instructions[execution.instruction];
  const auto cost = instruction.coverage == Coverage::modelled ? bank_cost_of(pattern, instruction.shape, view.target())
                                                               : std::nullopt;
  return text + (cost ? "; cycles: " + format_count({cost->least.cycles, cost->most.cycles}) : "; no cost is known");
}

std::string_view describe(ParseRecord::Reason reason) {
  using enum ParseRecord::Reason;
  switch (reason) {
    case first: return "as the first parse";
    case by_recipe: return "as an earlier pass settled";
    case more_headers: return "for what smaller headers lack";
    case patches: return "with mended launches or added instances";
    case all_bodies: return "with no function body skipped";
    case as_clang: return "with Clang's own macros in place of nvcc's";
    case build_file: return "with the flags of a build file";
    case host_side: break;
  }
  return "for the host's own view of the launches";
}

}  // namespace

std::string dump_kernel(const KernelView& view, const std::set<Dump>& dumps) {
  std::string text;
  if (dumps.contains(Dump::ir))
    llvm::raw_string_ostream(text) << heading("IR", view) << '\n' << *view.lowered().function;
  if (!dumps.contains(Dump::instructions)) return text;
  text += heading("instructions", view) + "\n";
  for (unsigned number = 0; number < view.lowered().instructions.size(); ++number)
    text += describe(view, number) + "\n";
  return text;
}

std::string dump_launch(const KernelView& view, const EvaluationRequest& request, const std::set<Dump>& dumps) {
  if (!dumps.contains(Dump::patterns)) return "";
  const AccessProfile profile = view.evaluate(request);
  std::string text = fmt::format("{}, block {}\n", heading("patterns", view), format_dim3(request.block));
  for (const auto& [index, work] : llvm::enumerate(profile.alternatives)) {
    if (!complete(request.launch.grid)) text += fmt::format("for one block of kind {}:\n", index + 1);
    for (const Execution& execution : work.executions)
      text += describe(view, execution, profile.patterns[execution.pattern]) + "\n";
  }
  for (const UnknownTripCount& loop : profile.unknown_loops)
    text += fmt::format("the loop at line {} depends on {}, and counts as {} trips\n",
                        view.source_of(loop.start).written_at().line, view.describe(loop.cause), kNominalTrips);
  return profile.ending == Ending::complete ? text : text + "the evaluation stopped early\n";
}

std::string dump_recalled(std::span<const Kernel> kernels) {
  std::string text;
  for (const Kernel& kernel : kernels) text += fmt::format("kernel {}: its analysis is in the cache\n", kernel.name);
  return text;
}

std::string dump_parse(std::size_t number, const FileJob& job, const ParseRecord& parse) {
  constexpr std::array<std::string_view, std::variant_size_v<Job>> kJobs = {
      "analyse it", "find its calls", "profile arrays", "try an edit", "find the names to sweep"};
  constexpr std::array kHeaders = {"stand-in headers", "stand-in and library headers", "installed headers"};
  return fmt::format("parse {}: {} on {} to {}, {} ({}{}): {:.3f} s\n", number, job.input->file.path,
                     parse.architecture, kJobs.at(job.job.index()), describe(parse.reason),
                     kHeaders.at(static_cast<std::size_t>(parse.headers)),
                     parse.has_preamble ? ", with a preamble" : "", parse.seconds);
}

}  // namespace lds
