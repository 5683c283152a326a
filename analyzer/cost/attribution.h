#pragma once

#include "analyzer/cost/branch_matcher.h"
#include "analyzer/cost/kernel_view.h"
#include "analyzer/evaluate/evaluation_memo.h"

namespace lds {

/// Decides which source access pays for each execution of an instruction that stands for the accesses of several
/// branches, or of one macro.
///
/// The optimised code no longer says which branch a lane took, but the code as it was written does. So that is
/// evaluated too, and an execution goes to the branch that runs with the same lanes at the same distances from each
/// other. In
///
///     if (y & 1) v = a[y][x]; else v = b[x][y];
///
/// the one load has 16 executions with lanes 4 bytes apart, which only `a[y][x]` has as written, and 16 with lanes 128
/// bytes apart, which only `b[x][y]` has. Two cases are less plain:
///
/// - Several branches have the pattern. If their counts add up to the instruction's, each gets its own count.
/// - Otherwise, as when the lanes of one wave take different branches, an execution serves several accesses at once.
///   It goes whole to the one whose own lanes cost the most, and the others are named as merged with it.
///
/// Executions are only ever moved between source accesses, so a kernel's totals do not change.
class Attribution {
 public:
  /// Whether any instruction of the kernel may need it. It takes no second lowering to tell.
  static bool is_needed(const KernelView& optimised);

  Attribution(const KernelView& optimised, const LoweredKernel& as_written);

  /// The optimised kernel, with one instruction for each branch of each instruction that has several. The first branch
  /// keeps the instruction's number, and the others are added at the end.
  const LoweredKernel& kernel() const { return kernel_; }

  /// Moves the executions of a profile of the optimised kernel to their branches' instructions.
  ServedTogether apply(EvaluationRequest request, AccessProfile& profile) const;

 private:
  const Architecture& target_;
  LoweredKernel as_written_;  ///< Only the instructions of the branches are left to be evaluated.
  LoweredKernel kernel_;
  BranchTable branches_;
  mutable EvaluationMemo memo_;
};

}  // namespace lds
