#pragma once

#include "analyzer/core/launch_result.h"
#include "analyzer/cost/kernel_view.h"
#include "analyzer/evaluate/evaluation.h"

namespace lds {

/// Adds a launch's global-memory sectors to `result`, its floors, and its notes on uncoalesced accesses.
void analyse_global(const KernelView& view, EvaluationRequest request, LaunchResult& result);

}  // namespace lds
