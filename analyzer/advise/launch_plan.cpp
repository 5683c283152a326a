#include "analyzer/advise/launch_plan.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/MathExtras.h>

#include <bit>

#include "model/input_error.h"

namespace lds {
namespace {

constexpr std::int64_t kMostThreads = 1024;
constexpr std::size_t kMostLaunches = 64;
/// By the number of axes that the kernel reads.
constexpr std::array<Dim3, 3> kCommonBlocks = {{{256, 1, 1}, {16, 16, 1}, {8, 8, 4}}};

std::int64_t parse_argument(const Kernel& kernel, const Parameter& parameter, llvm::StringRef text) {
  const unsigned bits = parameter.bytes * 8;
  std::int64_t whole = 0;
  double real = 0;
  if (parameter.type == Parameter::Type::floating && !text.getAsDouble(real) && bits >= 32) {
    return bits == 64 ? std::bit_cast<std::int64_t>(real) : std::bit_cast<std::int32_t>(static_cast<float>(real));
  }
  if (text == "true" || text == "false") text = text == "true" ? "1" : "0";
  if (!text.getAsInteger(text.starts_with("0x") ? 0 : 10, whole)) {
    if (parameter.type == Parameter::Type::signed_integer && llvm::isIntN(bits, whole)) return whole;
    if (parameter.type == Parameter::Type::unsigned_integer && whole >= 0 && llvm::isUIntN(bits, whole)) return whole;
    if (parameter.type == Parameter::Type::pointer && whole == 0) return 0;
  }
  constexpr std::array kExpected = {"a signed integer", "an unsigned integer", "a number",
                                    "a pointer, which can only be set to 0,"};
  throw InputError("--arg {0}={1}: '{0}' of '{2}' is {3} of {4} bits", parameter.name, text.str(), kernel.name,
                   kExpected.at(static_cast<std::size_t>(parameter.type)), bits);
}

void apply_overrides(const Kernel& kernel, const LaunchOverrides& overrides, Launch& launch) {
  if (overrides.block) launch.block = partial(*overrides.block);
  if (overrides.grid) launch.grid = partial(*overrides.grid);
  for (const auto& [index, parameter] : llvm::enumerate(kernel.parameters)) {
    const auto given = overrides.arguments.find(parameter.name);
    if (given != overrides.arguments.end()) launch.values[index] = parse_argument(kernel, parameter, given->second);
  }
}

/// A row of 33 or 40 is taken as one of 32 with padding or a halo, and a row of 24 as just that.
std::int64_t without_padding(std::int64_t threads) {
  const auto round = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(threads)));
  if (threads - round <= round / 4) return round;
  return threads % 2 == 1 && threads > 8 ? threads - 1 : threads;
}

void guess_block(const Kernel& kernel, const BlockHints& hints, PlannedLaunch& plan) {
  const PartialDim3& known = plan.launch.block;
  const std::size_t last_axis = hints.uses_axis[2] ? 2 : static_cast<std::size_t>(hints.uses_axis[1]);
  const std::int64_t most = kernel.max_threads.value_or(kMostThreads);
  bool from_code = false;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::optional<std::int64_t> limit = hints.limit[axis];
    from_code |= !known[axis] && limit;
    plan.block[axis] = known[axis].value_or(limit ? without_padding(*limit) : kCommonBlocks[last_axis][axis]);
  }
  if (last_axis == 1 && !known[1] && !hints.limit[1])
    plan.block[1] = std::max<std::int64_t>(volume(kCommonBlocks[1]) / std::max<std::int64_t>(plan.block[0], 1), 1);
  // Launch bounds are mostly the block's very size.
  if (kernel.max_threads && !known[last_axis] && (last_axis == 0 || !hints.limit[last_axis])) {
    plan.block[last_axis] = hints.limit[last_axis] ? std::min(plan.block[last_axis], most) : most;
  }
  for (std::size_t axis = 3; axis-- > 0 && volume(plan.block) > most;) {
    if (!known[axis]) plan.block[axis] = std::max<std::int64_t>(most / (volume(plan.block) / plan.block[axis]), 1);
  }
  plan.block_is_assumed = true;
  plan.block_origin = kernel.max_threads ? "assumed from its launch bounds" : "assumed as a common shape";
  if (from_code) plan.block_origin = "assumed from how its arrays are indexed";
  if (plan.launch.place)
    plan.block_origin += fmt::format(", as the launch at line {} sets it at run time", plan.launch.place->line);
}

void keep_what_is_common(Launch& launch, const Launch& other) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (launch.grid[axis] != other.grid[axis]) launch.grid[axis].reset();
    if (launch.block[axis] != other.block[axis]) launch.block[axis].reset();
  }
  std::erase_if(launch.values, [&](const auto& entry) { return !llvm::is_contained(other.values, entry); });
}

PlannedLaunch plan_launch(const Kernel& kernel, const BlockHints& hints, const Launch& launch, bool block_is_given) {
  PlannedLaunch plan{launch};
  const std::optional<Dim3> block = complete(launch.block);
  if (!block) {
    guess_block(kernel, hints, plan);
    return plan;
  }
  plan.block = *block;
  if (block_is_given || !launch.place) {
    plan.block_origin = "from --block";
  } else {
    const std::string file = launch.place->file == kernel.place.file ? "line " : launch.place->file + ":";
    plan.block_origin = fmt::format("from the launch at {}{}", file, launch.place->line);
  }
  return plan;
}

}  // namespace

std::vector<PlannedLaunch> plan_launches(const Kernel& kernel, const BlockHints& hints,
                                         const LaunchOverrides& overrides) {
  std::vector<PlannedLaunch> plans;
  for (Launch launch : kernel.launches.empty() ? std::vector<Launch>(1) : kernel.launches) {
    apply_overrides(kernel, overrides, launch);
    if (llvm::any_of(plans, [&](const PlannedLaunch& plan) { return plan.launch.same_work_as(launch); })) continue;
    if (plans.size() == kMostLaunches) {  // The last one stands for all the rest.
      keep_what_is_common(launch, plans.back().launch);
      plans.pop_back();
    }
    plans.push_back(plan_launch(kernel, hints, launch, overrides.block.has_value()));
  }
  return plans;
}

std::optional<std::string> launch_fault(const Kernel& kernel, const PlannedLaunch& plan, const Architecture& target) {
  std::optional<std::string> fault = block_fault(target, plan.block);
  if (!fault && kernel.max_threads && volume(plan.block) > *kernel.max_threads) {
    fault = fmt::format("its launch bounds allow {} threads", *kernel.max_threads);
  }
  if (fault) return fmt::format("'{}' cannot run with the block {}: {}", kernel.name, format_dim3(plan.block), *fault);

  const auto& [x, y, z] = plan.launch.grid;
  const Dim3 grid = {x.value_or(1), y.value_or(1), z.value_or(1)};
  fault = grid_fault(target, grid);
  if (fault) return fmt::format("'{}' cannot run with the grid {}: {}", kernel.name, format_dim3(grid), *fault);
  return std::nullopt;
}

}  // namespace lds
