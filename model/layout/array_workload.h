#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include "model/hardware/architecture.h"
#include "model/layout/layout.h"

namespace lds {

/// The executions of instructions of one shape that have the same addresses.
struct AccessSample {
  InstructionShape shape;
  LaneMask lanes = 0;
  std::vector<std::int32_t> offsets;  ///< In the array, for each of the lanes in turn.
  double times = 0;
  bool has_one_pitch = false;  ///< It is given a pointer and a pitch, as wmma is, and finds the addresses itself.

  LaneAddresses by_lane() const;
};

/// What one launch does to one array on one architecture.
struct ArrayWorkload {
  ArrayShape shape;
  std::vector<AccessSample> samples;
  std::int64_t spare_bytes = 0;      ///< That the kernel may still declare.
  bool leaves_out_data = false;      ///< Some accesses have addresses that are not known, and no samples.
  bool shares_instructions = false;  ///< Some executions have lanes in another array too, which the samples leave out.
};

struct LayoutCost {
  double cycles = 0;
  double conflicts = 0;
  double splits = 0;  ///< The instructions that come on top, where a wide access has come apart.
};

/// What the samples cost as they are.
LayoutCost cost_of(const ArrayWorkload& workload, const Architecture& target);

/// What they would cost in another layout. None if it would break up or misalign an access that must stay whole;
/// with `may_split`, plain loads and stores need not. None too if they would take more than `most_cycles`.
std::optional<LayoutCost> cost_of(const ArrayWorkload& workload, const Architecture& target, const Layout& layout,
                                  bool may_split, double most_cycles = HUGE_VAL);

}  // namespace lds
