#pragma once

#include <vector>

#include "analyzer/checks/access_finding.h"

namespace lds {

/// A note for each access whose cost is not known, or one for the whole kernel if its evaluation stopped early.
/// frontend/parse/skipped_kernels.cpp gives this code to kernels that never got as far as an evaluation.
std::vector<LaunchFinding> check_not_analysed(const KernelView& view, const SharedAnalysis& analysis,
                                              std::int64_t step_budget);

}  // namespace lds
