#pragma once

#include <optional>

#include "analyzer/core/access_order.h"
#include "analyzer/cost/kernel_view.h"
#include "analyzer/evaluate/evaluation.h"

namespace lds {

/// Runs one block of a kernel as it is written. There is no order if some access cannot be followed at all, or if the
/// block is too long for each access to be seen.
std::optional<AccessOrder> record_order(const KernelView& view, EvaluationRequest request, AccessOrder::Scope scope);

}  // namespace lds
