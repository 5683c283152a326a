#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "analyzer/core/array_profile.h"
#include "analyzer/cost/kernel_view.h"
#include "analyzer/evaluate/evaluation.h"

namespace lds {

/// Whole addresses make many more patterns, and advice is not worth a long wait.
inline constexpr std::int64_t kAdviceBudgetDivisor = 4;

enum class ProfilePurpose : std::uint8_t {
  choose_layout,
  check_edit,  ///< That takes only the offsets that each access touches.
};

/// Finds out what one launch does to some of its kernel's arrays. `as_written` gives the same kernel unoptimised.
std::vector<ArrayProfile> profile_arrays(const KernelView& view, const std::function<KernelView()>& as_written,
                                         EvaluationRequest request, bool launch_may_differ,
                                         std::vector<SurveyedArray> arrays, ProfilePurpose purpose);

}  // namespace lds
