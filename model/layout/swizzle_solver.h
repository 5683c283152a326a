#pragma once

#include <span>
#include <vector>

#include "model/layout/array_workload.h"

namespace lds {

/// An array's load, with the architecture that it runs on.
struct LayoutCase {
  const ArrayWorkload* workload = nullptr;
  const Architecture* target = nullptr;
};

/// The swizzles under which the fewest pairs of lanes meet in a bank: those of one term, and the best linear map.
/// Runs of `bytes` stay whole. The loads must be of one shape.
std::vector<Layout> solve_swizzles(std::span<const LayoutCase> cases, std::int64_t bytes, bool drops_padding);

}  // namespace lds
