#pragma once

#include <vector>

#include "analyzer/core/launch_result.h"
#include "analyzer/cost/shared_analysis.h"

namespace lds {

/// Puts a launch's conflicts, and the gaps in its analysis, into words.
std::vector<LaunchFinding> advise_on_shared(const KernelView& view, const SharedAnalysis& analysis,
                                            std::int64_t step_budget);

}  // namespace lds
