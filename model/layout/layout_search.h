#pragma once

#include <span>
#include <vector>

#include "model/layout/swizzle_solver.h"
#include "support/clock.h"

namespace lds {

/// What a layout may do. As they stand, they are those for advice, which the user carries out.
struct LayoutConstraints {
  bool grows = true;
  bool changes_indices = true;
  bool splits_fields = true;
  bool splits_accesses = false;  ///< A wide access that the compiler made may come apart.
  std::int64_t whole_bytes = 1;  ///< Aligned runs of this many must stay as they are.
};

/// The layouts that take a good part of the conflicts away, make no case worse, and fit. Each kind has its best, and
/// the simplest of those that do about as well as any comes first. Throws OutOfTime.
std::vector<Layout> search_layouts(std::span<const LayoutCase> cases, const LayoutConstraints& constraints,
                                   const Deadline& deadline = {});

}  // namespace lds
