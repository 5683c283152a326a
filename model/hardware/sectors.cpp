#include "model/hardware/sectors.h"

#include <algorithm>
#include <limits>
#include <vector>

namespace lds {

SectorCost sector_cost(unsigned sector_bytes, unsigned bytes_per_lane, const LaneAddresses& addresses,
                       LaneMask active) {
  std::vector<std::int64_t> starts;
  for (const unsigned lane : EachLane(active)) starts.push_back(addresses[lane]);
  std::ranges::sort(starts);

  const int shift = std::countr_zero(sector_bytes);
  SectorCost cost;
  std::int64_t next_byte = std::numeric_limits<std::int64_t>::min();
  std::int64_t next_sector = next_byte;
  for (const std::int64_t start : starts) {
    const std::int64_t end = start + bytes_per_lane;
    const std::int64_t end_sector = ((end - 1) >> shift) + 1;
    cost.distinct_bytes += end - std::max(start, next_byte);
    cost.sectors += end_sector - std::max(start >> shift, next_sector);
    next_byte = end;
    next_sector = end_sector;
  }
  cost.fewest_sectors = (cost.distinct_bytes + sector_bytes - 1) / sector_bytes;
  return cost;
}

}  // namespace lds
