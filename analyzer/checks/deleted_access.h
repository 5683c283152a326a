#pragma once

#include <set>
#include <string>

#include "analyzer/core/launch_result.h"
#include "analyzer/cost/kernel_view.h"
#include "analyzer/evaluate/evaluation.h"

namespace lds {

/// The arrays that a kernel mentions, but that its instructions do not both read and write.
std::set<ArrayId> one_sided_arrays(const LoweredKernel& kernel);

/// Adds the accesses to such arrays that the optimiser deleted, with their cost as written.
void add_deleted_accesses(const KernelView& optimised, const KernelView& as_written, const EvaluationRequest& request,
                          LaunchResult& result);

}  // namespace lds
