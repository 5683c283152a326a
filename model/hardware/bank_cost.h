#pragma once

#include <optional>

#include "model/hardware/architecture.h"
#include "model/hardware/instruction.h"
#include "model/hardware/lane_mask.h"

namespace lds {

/// What one wave pays for one shared-memory instruction.
struct BankCost {
  unsigned cycles = 0;
  unsigned conflict_cycles = 0;
  unsigned ways = 0;       ///< The most cycles that one group of lanes needs.
  LaneMask group = 0;      ///< The active lanes of the first such group,
  LaneMask colliding = 0;  ///< and those of them that meet in its busiest bank.
};

/// No cost is predicted if the architecture has no rule for the instruction, or if an active lane is misaligned.
/// The second address of a pair lies at one distance from the first in every lane, so it costs the same.
std::optional<BankCost> bank_cost(const Architecture& architecture, const InstructionShape& shape,
                                  const LaneAddresses& addresses, LaneMask active);

/// Active lanes that are served together, and the turns that they need.
struct ServedGroup {
  LaneMask lanes = 0;
  unsigned ways = 0;
};

/// The groups that have an active lane, of an execution that has a cost.
std::vector<ServedGroup> served_groups(const Architecture& architecture, const InstructionShape& shape,
                                       const LaneAddresses& addresses, LaneMask active);

}  // namespace lds
