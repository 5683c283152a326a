#pragma once

#include <vector>

#include "analyzer/core/launch_result.h"
#include "analyzer/cost/shared_analysis.h"

namespace lds {

/// Runs the checks that go by what a launch's accesses to shared memory cost.
std::vector<LaunchFinding> check_shared_accesses(const KernelView& view, const SharedAnalysis& analysis,
                                                 std::int64_t step_budget);

}  // namespace lds
