#pragma once

#include "validate/compare/expectation.h"

namespace lds::validate {

/// NVIDIA's hardware counters gain cycles on a busy chip. If the judgement lacks the conflicts, they give it a weak
/// check of them. Otherwise what they have gained is noted as noise.
void weigh_hardware_counters(const ExpectedCounters& expected, const MeasuredLaunch& launch, Judgement& judgement);

}  // namespace lds::validate
