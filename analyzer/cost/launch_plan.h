#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analyzer/core/kernel.h"
#include "analyzer/lowering/ir/lowered_kernel.h"
#include "model/hardware/architecture.h"

namespace lds {

/// A launch whose block shape is settled.
struct PlannedLaunch {
  Launch launch;
  Dim3 block = {1, 1, 1};
  std::string block_origin;
  bool block_is_assumed = false;
  std::vector<Dim3> other_blocks;  ///< That are as plausible as the one that is assumed.
};

/// The distinct launches to analyse a kernel under: at least one. Throws InputError for an argument that does not fit.
std::vector<PlannedLaunch> plan_launches(const Kernel& kernel, const BlockHints& hints, const LaunchValues& overrides);

/// Why the launch would fail, if it would.
std::optional<std::string> launch_error(const Kernel& kernel, const PlannedLaunch& plan, const Architecture& target);

}  // namespace lds
