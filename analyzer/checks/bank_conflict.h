#pragma once

#include <optional>

#include "analyzer/checks/access_finding.h"

namespace lds {

/// What all of a kernel's accesses to shared memory cost together. A conflict is weighed against this.
struct KernelCost {
  explicit KernelCost(const SharedAnalysis& analysis);

  WeighedCycles cycles;
  bool has_unknown_loop = false;  ///< Such a loop counts as kNominalTrips iterations.
};

/// The finding for an access that is sure to conflict whenever it runs, if it is one.
std::optional<LaunchFinding> check_bank_conflict(const KernelView& view, const KernelCost& kernel, AccessRows rows);

}  // namespace lds
