#pragma once

#include <cmath>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <limits>
#include "model/hardware/architecture.h"
#include "model/hardware/copy_cost.h"
#include "model/layout/layout.h"

namespace lds {

/// The executions of instructions of one shape that have the same addresses.
struct AccessSample {
  InstructionShape shape;
  LaneMask lanes = 0;
  std::vector<std::int32_t> offsets;  ///< In the array, for each of the lanes in turn.
  double times = 0;
  bool has_one_pitch = false;  ///< It is given a pointer and a pitch, as wmma is, and finds the addresses itself.
  CopySource source;
  std::size_t site = 0;        ///< The number of the source access that it is of.
  unsigned written_bytes = 0;  ///< How wide that access is in the source, or 0 if that is not known.

  LaneAddresses by_lane() const;
};

/// Bytes of an array that the hardware reads or writes in one piece, as it does for a bulk copy.
struct ContiguousRun {
  std::int64_t offset = 0;
  std::int64_t bytes = 0;  ///< 0 stands for the whole array.
  std::int64_t alignment = 1;

  auto operator<=>(const ContiguousRun&) const = default;
};

/// What one launch does to one array on one architecture.
struct ArrayWorkload {
  ArrayShape shape;
  std::vector<AccessSample> samples;
  std::int64_t spare_bytes = 0;      ///< That the kernel may still declare.
  bool leaves_out_data = false;      ///< Some accesses have addresses that are not known, and no samples.
  bool shares_instructions = false;  ///< Some executions have lanes in another array too, which the samples leave out.
  std::set<ContiguousRun> runs;      ///< No layout may break one of these.
  std::string kept_whole_by;         ///< What needs them, such as "a bulk copy at line 12".
  std::int64_t start_in_line = 0;    ///< Where the array starts within 128 bytes, which a copy's sectors depend on.
  std::int64_t growth_step = 1;      ///< It may grow only by a multiple of this,
  std::string aligned_neighbour;     ///< or else this array would lose its alignment.
  /// By how much it may grow before fewer blocks fit on a compute unit.
  std::int64_t free_bytes = std::numeric_limits<std::int64_t>::max();
};

struct LayoutCost {
  double cycles = 0;
  double conflicts = 0;
  double splits = 0;  ///< The instructions that come on top, where a wide access has come apart.
  double excess_sectors = 0;

  /// A layout is judged by these two, in which a sector that a split copy wastes counts as a cycle.
  double price() const { return cycles + excess_sectors; }
  double waste() const { return conflicts + excess_sectors; }

  LayoutCost& operator+=(const LayoutCost& other) {
    return *this = {cycles + other.cycles, conflicts + other.conflicts, splits + other.splits,
                    excess_sectors + other.excess_sectors};
  }
};

/// What the samples cost as they are.
LayoutCost cost_of(const ArrayWorkload& workload, const Architecture& target);

/// What they would cost in another layout. None if it would break up or misalign a run, or an access that must stay
/// whole; with `may_split`, plain loads and stores need not. None too if they would have a price above `most_price`.
std::optional<LayoutCost> cost_of(const ArrayWorkload& workload, const Architecture& target, const Layout& layout,
                                  bool may_split, double most_price = HUGE_VAL);

}  // namespace lds
