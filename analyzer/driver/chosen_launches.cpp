#include "analyzer/driver/chosen_launches.h"

#include <llvm/ADT/STLExtras.h>

#include "analyzer/core/instance_name.h"

namespace lds {
namespace {

bool is_at(const Launch& launch, const Location& place) {
  return launch.location && launch.location->line == place.line && launch.location->file == place.file;
}

/// Several instances may be launched on one line. The right one has the most template arguments in common with the old.
std::optional<std::size_t> find_moved(const std::vector<Kernel>& kernels, const MovedLaunch& moved) {
  const std::vector<std::string> old_arguments = template_arguments_in(moved.kernel);
  std::map<std::ptrdiff_t, std::size_t> by_differences;
  for (const auto& [index, kernel] : llvm::enumerate(kernels)) {
    if (template_name_in(kernel.name) != template_name_in(moved.kernel) ||
        llvm::none_of(kernel.launches, [&](const Launch& launch) { return is_at(launch, moved.location); }))
      continue;
    const auto differs = [](const auto& pair) { return std::get<0>(pair) != std::get<1>(pair); };
    by_differences.emplace(
        llvm::count_if(llvm::zip_longest(old_arguments, template_arguments_in(kernel.name)), differs), index);
  }
  return !by_differences.empty() ? std::optional(by_differences.begin()->second) : std::nullopt;
}

std::optional<std::size_t> find_symbol(const std::vector<Kernel>& kernels, const std::string& symbol) {
  const auto found = std::ranges::find(kernels, symbol, &Kernel::symbol);
  return found != kernels.end() ? std::optional<std::size_t>(found - kernels.begin()) : std::nullopt;
}

}  // namespace

bool restrict_to(const ChosenLaunches& chosen, ParseInput& input) {
  input.only_symbols.emplace();
  for (const auto& [key, launch] : chosen) {
    const auto& [symbol, architecture, number] = key;
    if (architecture != input.target.name) continue;
    input.only_symbols->insert(symbol);
    if (!launch.moved || !launch.moved->kernel.ends_with('>')) continue;
    const std::string name = template_name_in(launch.moved->kernel);
    if (input.templates_too.insert(name).second && !input.only_kernels.empty()) input.only_kernels.push_back(name);
  }
  return !input.only_symbols->empty();
}

std::map<LaunchKey, Launched> find_chosen(Compilation& compilation, const ChosenLaunches& chosen,
                                          const LaunchValues& overrides) {
  const std::vector<Kernel>& kernels = compilation.unit().kernels();
  std::map<LaunchKey, Launched> found;
  for (const auto& [key, wanted] : chosen) {
    const auto& [symbol, architecture, old_number] = key;
    const std::optional<MovedLaunch>& moved = wanted.moved;
    const std::optional<std::size_t> index = moved ? find_moved(kernels, *moved) : find_symbol(kernels, symbol);
    if (architecture != compilation.target().name || !index) continue;
    const LoweredKernel& code = compilation.optimised(*index).lowered();
    Kernel kernel = kernels[*index];
    if (moved) std::erase_if(kernel.launches, [&](const Launch& launch) { return !is_at(launch, moved->location); });
    std::vector<PlannedLaunch> plans = plan_launches(kernel, code.block_hints, overrides);
    const std::size_t number = moved ? moved->number : old_number;
    if (code.static_shared_bytes > compilation.target().max_static_shared_bytes || number >= plans.size()) continue;
    PlannedLaunch& plan = plans[number];
    if (!plan.block_is_assumed && plan.block != wanted.block) continue;
    plan.block = wanted.block;
    plan.other_blocks.clear();
    found.emplace(key, Launched{&compilation, *index, plan});
  }
  return found;
}

}  // namespace lds
