#include "analyzer/cost/launch_plan.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <bit>

#include "analyzer/cost/argument_values.h"
#include "analyzer/project/launch_hint.h"
#include "support/input_error.h"

namespace lds {
namespace {

constexpr std::int64_t kMostThreads = 1024;
constexpr std::size_t kMostLaunches = 64;
/// By the number of axes that the kernel reads.
constexpr std::array<Dim3, 3> kCommonBlocks = {{{256, 1, 1}, {16, 16, 1}, {8, 8, 4}}};

void apply_overrides(const Kernel& kernel, const LaunchValues& overrides, Launch& launch) {
  if (overrides.block) launch.block = partial(*overrides.block);
  if (overrides.grid) launch.grid = partial(*overrides.grid);
  for (const auto& [name, text] : overrides.arguments) {
    for (const auto& [index, value] : values_set_by(kernel, name, text)) launch.values[index] = value;
  }
  if (const auto rest = overrides.arguments.find(kOtherArguments); rest != overrides.arguments.end())
    launch.values.merge(values_of_all_integers(kernel, rest->second));
}

[[noreturn]] void reject_name(const Kernel& kernel, const LaunchHint& hint, const std::string& name) {
  std::set<std::string> names;
  for (const Parameter& named : kernel.named_values) names.insert(named.name);
  throw InputError("{}:{} sets '{}', and '{}' has no such parameter{}", hint.location.file, hint.location.line, name,
                   kernel.name, suggest_parameters(name, names));
}

/// Returns whether the hint has given the block.
bool fill_from_hint(const Kernel& kernel, const LaunchHint& hint, Launch& launch) {
  for (const auto& [name, text] : hint.values.arguments) {
    std::map<unsigned, std::int64_t> values = values_set_by(kernel, name, text);
    if (values.empty()) reject_name(kernel, hint, name);
    launch.values.merge(values);
  }
  if (hint.values.grid && !complete(launch.grid)) launch.grid = partial(*hint.values.grid);
  if (!hint.values.block || complete(launch.block)) return false;
  launch.block = partial(*hint.values.block);
  return true;
}

/// A row of 33 or 40 is taken as one of 32 with padding or a halo, and a row of 24 as just that.
std::int64_t without_padding(std::int64_t threads) {
  const auto round = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(threads)));
  if (threads - round <= round / 4) return round;
  return threads % 2 == 1 && threads > 8 ? threads - 1 : threads;
}

/// An axis that is known, or that an array's row fixes, stays. A block of one axis may be any smaller than its array.
std::vector<Dim3> plausible_blocks(const PlannedLaunch& plan, const BlockHints& hints, std::size_t last_axis,
                                   std::int64_t most) {
  const auto choices = [&](std::size_t axis) -> std::vector<std::int64_t> {
    if (plan.launch.block[axis] || axis > last_axis || (hints.limit[axis] && last_axis > 0)) return {plan.block[axis]};
    if (last_axis == 0) return {64, 128, 256, 512, 1024};
    if (axis != 0) return {4, 8, 16};
    if (hints.wave_size == 64) return {8, 16, 32, 64};
    return {8, 16, 32};
  };
  std::vector<Dim3> blocks;
  for (const std::int64_t x : choices(0)) {
    for (const std::int64_t y : choices(1)) {
      const Dim3 block = {x, y, plan.block[2]};
      const bool fits =
          volume(block) <= most && volume(block) >= 32 && x <= std::max(hints.limit[0].value_or(x), plan.block[0]);
      if (fits && block != plan.block) blocks.push_back(block);
    }
  }
  return blocks;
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
  // A tuned kernel, which is one with launch bounds, mostly has a wave along x and counts its waves along y.
  if (kernel.max_threads && last_axis == 1 && !known[0] && !hints.limit[0]) plan.block[0] = hints.wave_size;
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
  plan.other_blocks = plausible_blocks(plan, hints, last_axis, most);
  if (kernel.max_threads)
    std::erase_if(plan.other_blocks, [&](const Dim3& block) { return volume(block) != volume(plan.block); });
  plan.block_origin = kernel.max_threads ? "assumed from its launch bounds" : "assumed as a common shape";
  if (from_code) plan.block_origin = "assumed from how its arrays are indexed";
  if (plan.launch.location)
    plan.block_origin +=
        fmt::format(", as the launch at {} sets it at run time", cite(*plan.launch.location, kernel.location.file));
}

void keep_what_is_common(Launch& launch, const Launch& other) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (launch.grid[axis] != other.grid[axis]) launch.grid[axis].reset();
    if (launch.block[axis] != other.block[axis]) launch.block[axis].reset();
  }
  if (launch.cluster != other.cluster) launch.cluster.reset();
  launch.shared_bytes = std::min(launch.shared_bytes, other.shared_bytes);
  std::erase_if(launch.values, [&](const auto& entry) { return !llvm::is_contained(other.values, entry); });
}

PlannedLaunch plan_launch(const Kernel& kernel, const BlockHints& hints, const Launch& launch,
                          const std::string& given_by) {
  PlannedLaunch plan{launch};
  const std::optional<Dim3> block = complete(launch.block);
  if (!block) {
    guess_block(kernel, hints, plan);
    return plan;
  }
  plan.block = *block;
  plan.block_origin =
      "from " + (given_by.empty() && launch.location ? "the launch at " + cite(*launch.location, kernel.location.file)
                                                     : given_by);
  return plan;
}

}  // namespace

std::vector<PlannedLaunch> plan_launches(const Kernel& kernel, const BlockHints& hints, const LaunchValues& overrides) {
  std::vector<PlannedLaunch> plans;
  for (const Launch& written : kernel.launches.empty() ? std::vector<Launch>(1) : kernel.launches) {
    for (const LaunchHint& hint : kernel.hints.empty() ? std::vector<LaunchHint>(1) : kernel.hints) {
      Launch launch = written;
      if (kernel.cluster) launch.cluster = kernel.cluster;
      std::string given_by;
      if (fill_from_hint(kernel, hint, launch))
        given_by = (hint.kernel.empty() ? "the comment at " : "") + cite(hint.location, kernel.location.file);
      if (overrides.block) given_by = "--block";
      apply_overrides(kernel, overrides, launch);
      const auto twin =
          llvm::find_if(plans, [&](const PlannedLaunch& plan) { return plan.launch.same_work_as(launch); });
      if (twin != plans.end()) {
        keep_what_is_common(twin->launch, launch);
        continue;
      }
      if (plans.size() == kMostLaunches) {  // The last one stands for all the rest.
        keep_what_is_common(launch, plans.back().launch);
        plans.pop_back();
      }
      plans.push_back(plan_launch(kernel, hints, launch, given_by));
    }
  }
  return plans;
}

std::optional<std::string> launch_error(const Kernel& kernel, const PlannedLaunch& plan, const Architecture& target) {
  std::optional<std::string> error = block_error(target, plan.block);
  if (!error && kernel.max_threads && volume(plan.block) > *kernel.max_threads) {
    error = fmt::format("its launch bounds allow {} threads", *kernel.max_threads);
  }
  if (error) return fmt::format("'{}' cannot run with the block {}: {}", kernel.name, format_dim3(plan.block), *error);

  const auto& [x, y, z] = plan.launch.grid;
  const Dim3 grid = {x.value_or(1), y.value_or(1), z.value_or(1)};
  error = grid_error(target, grid);
  if (error) return fmt::format("'{}' cannot run with the grid {}: {}", kernel.name, format_dim3(grid), *error);
  return std::nullopt;
}

}  // namespace lds
