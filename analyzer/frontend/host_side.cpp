#include "analyzer/frontend/host_side.h"

#include "analyzer/frontend/clang/compiler_macros.h"
#include "analyzer/frontend/clang/source_locations.h"
#include "analyzer/frontend/host/kernel_description.h"
#include "analyzer/frontend/parse/header_choice.h"
#include "analyzer/frontend/parse/parse_strategy.h"
#include "analyzer/project/launch_words.h"

namespace lds {
namespace {

bool tests_side(llvm::StringRef text) {
  return llvm::any_of(kDeviceSideMacros, [&](llvm::StringRef macro) { return text.contains(macro); });
}

ParseRecipe for_host_side(ParseRecipe recipe, const Architecture& target) {
  // The toolkit's headers do not compile without the device's macros.
  if (recipe.headers == HeaderSet::installed && target.vendor == Vendor::nvidia) recipe.headers = HeaderSet::stand_ins;
  recipe.needs_all_bodies = false;  // That parse finds out for itself.
  return recipe;
}

}  // namespace

HostLaunches HostSide::launches_of(std::span<const Kernel> on_device) const {
  HostLaunches differing;
  for (const HostKernel& twin : kernels) {
    for (const Kernel& kernel : on_device) {
      const bool is_same = kernel.name == twin.name && kernel.location == twin.location &&
                           kernel.parameters.size() == twin.parameter_count;
      if (is_same && kernel.launches != twin.launches) differing[kernel.symbol] = twin.launches;
    }
  }
  return differing;
}

/// This looks at the whole text and ignores --kernel, so a kernel has the same launches whichever others are asked for.
std::optional<ParseRecipe> host_side_recipe(const ParsedFile& device) {
  const std::vector<llvm::StringRef> texts =
      users_texts(device.ast().getSourceManager(), device.parser().record().entered);
  const bool may_differ =
      llvm::any_of(texts, tests_side) && (!device.program().launchers.empty() || llvm::any_of(texts, has_launch_word));
  return may_differ ? std::optional(for_host_side(device.recipe(), device.input().target)) : std::nullopt;
}

std::optional<ParseRecipe> likely_host_side_recipe(const ParseInput& input, FileDependencies& dependencies) {
  const std::vector<SourceFile> headers = included_files(input.file, nullptr, include_folders(input.flags));
  if (!tests_side(input.file.text) && llvm::none_of(headers, [](const SourceFile& h) { return tests_side(h.text); }))
    return std::nullopt;
  return for_host_side({header_sets_for(input, dependencies).front(), first_patches(input)}, input.target);
}

HostSide read_host_side(ParseInput input, const ParseRecipe& recipe, std::span<const ExternalCall> incoming,
                        const ParseEnvironment& environment) {
  for (const llvm::StringRef macro : kDeviceSideMacros) input.flags.preprocessor.push_back("-U" + macro.str());
  const std::unique_ptr<ParsedFile> host =
      ParseStrategy(input, environment, ParseStrategy::Product::ast).parse_host_side(recipe);
  HostSide side{recipe, host->losses()};
  if (host->fatal_error() != nullptr) return side;
  const HostRun run = find_launches(host->ast(), host->program(), incoming);
  for (const clang::FunctionDecl* function : host->program().kernels) {
    if (host->taint().tainting_error(*function) != nullptr) continue;
    Kernel twin = describe_kernel(*function, run.launches, incoming);
    // An error may have cost the launch.
    if (twin.launches.empty() && !host->parser().errors().errors().empty()) continue;
    side.kernels.push_back({twin.name, twin.location, twin.parameters.size(), std::move(twin.launches)});
  }
  return side;
}

}  // namespace lds
