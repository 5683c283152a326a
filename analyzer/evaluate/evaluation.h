#pragma once

#include <cstdint>
#include <vector>

#include "analyzer/core/kernel.h"
#include "analyzer/evaluate/access_profile.h"
#include "analyzer/lowering/ir/lowered_kernel.h"

namespace lds {

/// Roughly, the instructions that may be run for one wave each.
inline constexpr std::int64_t kDefaultSteps = 10'000'000;

struct EvaluationRequest {
  Space space = Space::shared;
  std::vector<Parameter> parameters;
  Launch launch;
  Dim3 block = {1, 1, 1};
  unsigned wave_size = 32;
  unsigned period = kBankBytes;  ///< Moving all lanes by this many bytes changes no cost.
  std::int64_t steps = kDefaultSteps;
  /// Without assumptions, a bounds check on an unknown size goes both ways, and an unknown grid has any size.
  bool assumes = true;
  bool plain_walk = false;  ///< Visit every block and iteration. The oracle of the shortcuts.
  bool films = false;       ///< Run only the start of each wave of the first block, and keep the order.
  bool measures_traffic = false;
};

/// With this period, no address in shared memory loses anything.
inline constexpr unsigned kWholeAddresses = 1U << 20;

/// Runs a kernel's address arithmetic for one launch.
AccessProfile evaluate(const LoweredKernel& kernel, const EvaluationRequest& request);

}  // namespace lds
