#pragma once

#include <deque>

#include "analyzer/driver/job_runner.h"
#include "analyzer/fix/tried_edit.h"

namespace lds {

/// Analyses the source with several edits made at once.
class BatchRunner {
 public:
  BatchRunner(std::span<const AnalysedFile> files, SourceTexts& texts, const LintOptions& options, JobRunner& runner);

  /// Gives an edit a trial, as yet without a result, for each launch that it bears on and that can be checked.
  void plan_trials(const FixTarget& array, TriedEdit& edit) const;

  /// Fills in the results of the trials. Returns the launches whose files have run out of time.
  std::set<const LaunchResult*> run(std::span<const std::pair<const FixTarget*, TriedEdit*>> batch);

  /// Has all later batches tried on top of an edit.
  void accept(const TriedEdit& edit);

  /// Has later edits of a launch compared with its cost in this trial, all of whose edits have been accepted.
  void advance(const LaunchTrial& trial) { latest_[trial.original] = &trial.after->prediction; }

 private:
  bool reads(const AnalysedFile& file, const std::string& path) const;
  MovedLaunch moved(const LaunchResult& launch, const EditsByFile& edits) const;
  std::map<const AnalysedFile*, TryEdit> jobs_for(std::span<const std::pair<const FixTarget*, TriedEdit*>> batch,
                                                  const EditsByFile& edits) const;

  std::span<const AnalysedFile> files_;
  SourceTexts& texts_;
  const LintOptions& options_;
  JobRunner& runner_;
  std::map<const AnalysedFile*, std::string> real_paths_;
  std::map<const LaunchResult*, const AnalysedFile*> homes_;
  EditsByFile accepted_;
  std::map<const LaunchResult*, const KernelPrediction*> latest_;
  std::deque<FileResult> results_;  ///< The trials point into these.
};

}  // namespace lds
