#pragma once

#include "analyzer/core/launch_result.h"
#include "analyzer/cost/kernel_view.h"
#include "analyzer/cost/launch_plan.h"

namespace lds {

struct EvaluationOptions {
  std::int64_t steps = kDefaultSteps;  ///< The budget for one launch.
  bool plain_walk = false;             ///< See EvaluationRequest::plain_walk.
  bool traces_lanes = false;           ///< Each access gets a LaneTrace, to draw it by.
};

EvaluationRequest request_for(const KernelView& view, const PlannedLaunch& plan, const EvaluationOptions& options);

/// Predicts and checks what a launch does to shared memory. `as_written` is the same kernel unoptimised, or null if no
/// access can have been deleted.
LaunchResult analyse_launch(const KernelView& view, const KernelView* as_written, const PlannedLaunch& plan,
                            const EvaluationOptions& options);

/// Adds the same for global memory, and the floors.
void add_global_accesses(const KernelView& view, const EvaluationRequest& request, LaunchResult& result);

}  // namespace lds
