#pragma once

#include "analyzer/cost/shared_analysis.h"

namespace lds {

/// Gives a lane trace to each access of which some addresses are known.
void add_lane_traces(const KernelView& view, EvaluationRequest request, SharedAnalysis& analysis);

}  // namespace lds
