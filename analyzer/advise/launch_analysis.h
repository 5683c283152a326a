#pragma once

#include "analyzer/advise/kernel_view.h"
#include "analyzer/advise/launch_plan.h"
#include "analyzer/advise/observation.h"
#include "analyzer/evaluate/evaluation.h"

namespace lds {

struct EvaluationLimits {
  std::int64_t steps = kDefaultSteps;
  bool plain_walk = false;
};

LaunchResult analyse_launch(const KernelView& view, const PlannedLaunch& plan, const EvaluationLimits& limits);

}  // namespace lds
