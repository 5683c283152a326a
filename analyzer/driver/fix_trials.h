#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "analyzer/driver/job_runner.h"
#include "analyzer/fix/fix_target.h"

namespace lds {

/// The search for one array's fix.
struct FixAttempt {
  FixTarget array;
  std::vector<const AnalysedFile*> files;  ///< For each of the array's uses, its file.
  std::deque<Layout> untried;              ///< The best first.
  std::optional<Refusal> refusal;          ///< Why the first layout that was tried has failed.
  std::optional<Fix> fix;                  ///< The edit, once one has passed.

  /// The files whose time the search takes.
  std::vector<const Input*> inputs() const;

  /// Gives up all that is untried.
  void run_out_of_time() {
    untried.clear();
    refusal = Refusal{Refusal::Kind::out_of_time};
  }
};

/// Writes the layouts as edits in memory and analyses the edited source, until each attempt has a fix or no layout
/// left.
void try_edits(std::span<FixAttempt> attempts, SourceTexts& texts, const LintOptions& options, JobRunner& runner);

}  // namespace lds
