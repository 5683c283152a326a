#pragma once

#include <span>
#include <vector>

#include "analyzer/core/launch_result.h"
#include "analyzer/cost/kernel_view.h"
#include "analyzer/evaluate/evaluation.h"

namespace lds {

/// Where the block shape is assumed, leaves of each warning what also holds for the other plausible shapes.
void weigh_other_blocks(const KernelView& view, EvaluationRequest request, std::span<const Dim3> blocks,
                        std::vector<LaunchFinding>& findings);

}  // namespace lds
