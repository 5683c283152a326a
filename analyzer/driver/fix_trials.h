#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "analyzer/driver/job_runner.h"
#include "analyzer/fix/proposal.h"

namespace lds {

/// The search for one array's fix.
struct FixAttempt {
  FixTarget array;
  std::vector<const AnalysedFile*> files;  ///< For each of the array's uses, its file.
  std::deque<Proposal> untried;            ///< The best first.
  /// By the file that a proposal edits: one that includes it, and of which this run has not seen all.
  std::map<std::string, std::string> unseen_includers;
  std::optional<Refusal> refusal;        ///< Why the first proposal that was tried has failed.
  std::optional<Fix> fix;                ///< The edit, once one has passed.
  const FixAttempt* fixed_by = nullptr;  ///< Another array's edit has done for this one too.

  /// The files whose time the search takes.
  std::vector<const Input*> inputs() const;

  /// Gives up all that is untried.
  void run_out_of_time() {
    untried.clear();
    refusal = Refusal{Refusal::Kind::out_of_time};
  }
};

/// Writes the proposals as edits in memory and analyses the edited source, until each attempt has a fix or nothing left
/// to try.
void try_edits(std::span<FixAttempt> attempts, std::span<const AnalysedFile> files, SourceTexts& texts,
               const LintOptions& options, JobRunner& runner);

}  // namespace lds
