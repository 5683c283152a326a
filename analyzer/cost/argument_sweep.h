#pragma once

#include <functional>
#include <optional>

#include "analyzer/cost/shared_analysis.h"

namespace lds {

/// Evaluates the same kernel again. Its groups are the analysis's accesses. None if it runs out of budget.
using Reevaluate = std::function<std::optional<SharedTallies>(const EvaluationRequest&)>;

/// Where one unknown argument decides the ways, as the pitch does in `row * pitch`, goes through its small values.
void try_argument_values(const EvaluationRequest& request, const Reevaluate& again, SharedAnalysis& analysis);

}  // namespace lds
