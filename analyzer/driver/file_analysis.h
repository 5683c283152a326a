#pragma once

#include "analyzer/cache/file_dependencies.h"
#include "analyzer/driver/job.h"
#include "analyzer/driver/lint_options.h"
#include "support/clock.h"

namespace lds {

struct JobContext {
  FileDependencies& dependencies;
  /// It is given the analysis before the arrays are profiled, so that a failure there loses no finding.
  std::function<void(const FileResult&)> save_progress;
  Deadline deadline;   ///< For the user's compiler, which must end before the job is killed.
  unsigned cores = 1;  ///< Those that no other job of the run needs.
};

/// Does one job, in this process and for each of the file's architectures.
FileResult do_job(const FileJob& job, const LintOptions& options, const JobContext& context);

}  // namespace lds
