#pragma once

#include "analyzer/core/launch_result.h"
#include "analyzer/cost/kernel_view.h"
#include "analyzer/cost/launch_plan.h"
#include "analyzer/evaluate/evaluation.h"

namespace lds {

struct EvaluationLimits {
  std::int64_t steps = kDefaultSteps;
  bool plain_walk = false;
  bool films = false;
  bool checks_edit = false;  ///< Global memory is left out then, and so is all that only a search for layouts needs.
};

EvaluationRequest request_for(const KernelView& view, const PlannedLaunch& plan, const EvaluationLimits& limits);

/// `as_written` is the same kernel unoptimised, or null if no access can have been deleted.
LaunchResult analyse_launch(const KernelView& view, const KernelView* as_written, const PlannedLaunch& plan,
                            const EvaluationLimits& limits);

}  // namespace lds
