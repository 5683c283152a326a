#pragma once

#include <string>
#include <vector>

#include "model/prediction.h"

namespace lds {

/// What one launch has to say of one source access. Those of the same access become one finding.
struct Observation {
  Finding finding;
  std::string array;
  double weight = 0;  ///< Of several with the same code and severity, the heaviest is shown.
};

struct LaunchResult {
  KernelPrediction prediction;
  std::vector<Observation> observations;
};

}  // namespace lds
