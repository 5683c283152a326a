#pragma once

#include <span>
#include <vector>

#include "analyzer/driver/file_analysis.h"

namespace lds {

/// Takes each task's result from the cache, or else analyses the file in a process of its own.
std::vector<FileResult> run_jobs(std::span<const FileTask> tasks, const LintOptions& options);

}  // namespace lds
