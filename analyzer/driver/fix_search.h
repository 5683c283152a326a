#pragma once

#include <vector>

#include "analyzer/core/report.h"
#include "analyzer/driver/job_runner.h"

namespace lds {

/// Finds what can be done about each array that has a warning, and points those warnings at it. An edit is tried on
/// every file of the run that has the array, and on top of the edits before it.
std::vector<Fix> find_fixes(std::vector<AnalysedFile>& files, SourceTexts& texts, const LintOptions& options,
                            JobRunner& runner);

}  // namespace lds
