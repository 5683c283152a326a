#include "analyzer/driver/early_host_side.h"

#include <llvm/ADT/STLExtras.h>

#include "analyzer/cache/file_dependencies.h"
#include "analyzer/driver/serialised_types.h"

namespace lds {

LDS_FIELDS(ParseLosses, broken_kernels, lost_launches, idle_templates, has_unexplained_error)
LDS_FIELDS(HostKernel, name, location, parameter_count, launches)
LDS_FIELDS(HostSide, recipe, losses, kernels)

namespace {

using Message = std::tuple<std::optional<HostSide>, decltype(FileDependencies::answers), std::vector<ParseRecord>>;

std::string read_on_a_guess(const ParseInput& input, std::span<const ExternalCall> incoming,
                            const ParseEnvironment& environment) {
  environment.log.clear();
  std::optional<HostSide> side;
  if (const std::optional<ParseRecipe> recipe = likely_host_side_recipe(input, environment.dependencies))
    side = read_host_side(input, *recipe, incoming, environment);
  return to_bytes(side, environment.dependencies.answers, environment.log);
}

}  // namespace

EarlyHostSide::EarlyHostSide(const ParseInput& input, std::span<const ExternalCall> incoming,
                             const ParseEnvironment& environment, unsigned mebibytes)
    : environment_(environment),
      // It needs no limit on its time, as it ends with its job.
      process_({.run = [&](const SaveProgress&) { return read_on_a_guess(input, incoming, environment); }}, mebibytes) {
}

std::optional<HostSide> EarlyHostSide::take(const ParseRecipe& recipe) {
  std::optional<TaskOutcome> outcome;
  while (!outcome) outcome = process_.receive();
  if (outcome->ending != TaskOutcome::Ending::finished) return std::nullopt;
  auto [side, answers, log] = from_bytes<Message>(outcome->output);
  if (!side || to_bytes(side->recipe) != to_bytes(recipe)) return std::nullopt;
  environment_.dependencies.add({std::move(answers)});
  llvm::append_range(environment_.log, log);
  return std::move(side);
}

}  // namespace lds
