#pragma once

#include <span>
#include <vector>

#include "analyzer/core/report.h"
#include "analyzer/driver/project_run.h"

namespace lds {

/// The analysed files of a run, after the comments, the configs and the baseline have had their say.
struct Analysis {
  std::vector<AnalysedFile> files;
  SourceTexts texts;
  std::vector<std::string> files_without_kernels;  ///< Of those that were named.
};

/// The first of the pipeline's three steps. A file that fails has an error in its result, and does not stop the others.
/// Throws InputError for a config.
Analysis analyse(std::span<const Input> inputs, const LintOptions& options, JobRunner& runner,
                 RecipesByInput recipes = {});

/// The last step, in which what several files, instances or launches say alike becomes one finding. The step between
/// the two is find_fixes, of fix_search.h.
Report make_report(Analysis analysis, std::vector<Fix> fixes, const LintOptions& options, const JobRunner& runner);

/// All three steps.
Report lint(std::span<const Input> inputs, const LintOptions& options);

}  // namespace lds
