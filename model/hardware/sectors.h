#pragma once

#include "model/hardware/lane_mask.h"

namespace lds {

/// What one wave's request to global memory fetches.
struct SectorCost {
  unsigned sectors = 0;
  unsigned distinct_bytes = 0;  ///< Those that some lane asked for.
  unsigned fewest_sectors = 0;  ///< That the distinct bytes would fit in.
};

SectorCost sector_cost(unsigned sector_bytes, unsigned bytes_per_lane, const LaneAddresses& addresses, LaneMask active);

}  // namespace lds
