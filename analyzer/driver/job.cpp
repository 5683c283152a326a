#include "analyzer/driver/job.h"

#include <utility>

namespace lds {

Recipes after_edits(Recipes recipes, const EditsByFile& edits,
                    const std::function<std::string_view(const std::string&)>& text_before) {
  for (const auto& [path, own] : edits) {
    for (auto& [architecture, recipe] : std::exchange(recipes, {})) {
      if (std::optional<ParseRecipe> edited = after_edits(std::move(recipe), path, text_before(path), own))
        recipes.emplace(architecture, std::move(*edited));
    }
  }
  return recipes;
}

void forget_host_launches(Recipes& recipes) {
  for (auto& [architecture, recipe] : recipes) {
    if (recipe.host_launches != HostLaunches()) recipe.host_launches.reset();
  }
}

}  // namespace lds
