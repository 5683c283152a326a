#pragma once

#include "analyzer/cost/shared_analysis.h"

namespace lds {

/// Gives a film to each access of which some addresses are known.
void add_films(const KernelView& view, EvaluationRequest request, SharedAnalysis& analysis);

}  // namespace lds
