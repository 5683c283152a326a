#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "analyzer/core/array_profile.h"
#include "analyzer/cost/kernel_view.h"
#include "analyzer/evaluate/evaluation.h"

namespace lds {

/// Studies those of a kernel's arrays that have one of these names. `as_written` gives the same kernel unoptimised.
std::vector<ArrayProfile> profile_arrays(const KernelView& view, const std::function<KernelView()>& as_written,
                                         EvaluationRequest request, bool launch_may_differ,
                                         std::vector<SurveyedArray> arrays, bool touches_only);

}  // namespace lds
