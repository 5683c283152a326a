#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/hardware/bank_cost.h"

namespace lds::validate {

/// What one execution of an instruction takes. A counter that is not a whole multiple of the repeats gives fractions.
struct TrialCost {
  double cycles = 0;
  double conflicts = 0;

  bool operator==(const TrialCost&) const = default;
};

/// One instruction of one wave.
struct ProbeTrial {
  InstructionShape shape;
  std::string pattern;                ///< Such as "stride 2", or "pair 5" for lanes 0 and 5 in one bank.
  std::vector<std::int64_t> offsets;  ///< In bytes, by lane. -1 for an idle lane.
  std::optional<TrialCost> predicted;
  std::optional<TrialCost> measured;
};

/// The trials for each instruction that kernels/probe.hip has for the architecture. They are the same on every run.
std::vector<ProbeTrial> plan_trials(const Architecture& target);

void predict_trials(const Architecture& target, std::vector<ProbeTrial>& trials);

/// As kernels/probe.hip reads them.
std::string to_probe_input(const std::vector<ProbeTrial>& trials);

}  // namespace lds::validate
