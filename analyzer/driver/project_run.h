#pragma once

#include <map>
#include <span>
#include <vector>

#include "analyzer/driver/job_runner.h"

namespace lds {

/// What earlier analyses of the same inputs have settled on.
using RecipesByInput = std::map<const Input*, Recipes>;

/// Analyses the files that have GPU code. A header is analysed through the files that include it, and a launch in one
/// file reaches its kernel in another. The results are in the order of the inputs.
std::vector<AnalysedFile> analyse_project(std::span<const Input> inputs, const LintOptions& options, JobRunner& runner,
                                          RecipesByInput recipes);

}  // namespace lds
