#pragma once

#include <span>
#include <vector>

#include "analyzer/driver/job.h"
#include "analyzer/driver/lint_options.h"
#include "analyzer/driver/time_budget.h"

namespace lds {

/// Runs all the jobs of one run, and so is the one that knows how much time and how many parses each file has taken.
class JobRunner {
 public:
  explicit JobRunner(const ProcessLimits& limits) : time_(limits.seconds) {}

  /// Takes each job's result from the cache, or else does the job in a process of its own. A job that fails has a
  /// result with an error in it.
  std::vector<FileResult> run(std::span<const FileJob> jobs, const LintOptions& options);

  TimeBudget& time() { return time_; }

  /// What `--dump` has asked for, of all the jobs so far.
  const std::string& dump() const { return dump_; }

 private:
  TimeBudget time_;
  std::size_t parses_ = 0;
  std::string dump_;
};

}  // namespace lds
