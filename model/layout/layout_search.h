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
  std::vector<Layout> choices;   ///< If there are any, no other layout is tried.
};

struct RatedLayout {
  Layout layout;
  double gain = 0;  ///< As a share of the conflicts, each case counting alike however large its grid.
  bool is_free = true;
  bool splits = false;       ///< A wide access comes apart.
  double growth = 0;         ///< As a share of the array.
  bool costs_block = false;  ///< Fewer blocks fit on a compute unit.

  /// A padding that adds more than a quarter is chosen only if nothing else does as well.
  bool grows_much() const { return growth > 0.25; }

  /// Nobody would commit this padding, so it is given only in words.
  bool nearly_doubles() const { return growth > 0.5; }

  /// Whether it takes away about as much as another does, so that the simpler of the two should win.
  bool does_as_well_as(const RatedLayout& other) const {
    return is_free || (!other.is_free && gain >= 0.95 * other.gain);
  }
};

/// The layouts that take a good part of the conflicts away, make no case worse, and fit. Each kind has its best. Of
/// those that do about as well as any, the first is one that costs no block, then one that adds few bytes, and then the
/// one with the least index arithmetic. Throws OutOfTime.
std::vector<RatedLayout> search_layouts(std::span<const LayoutCase> cases, const LayoutConstraints& constraints,
                                        const Deadline& deadline = {});

/// All that CuTe's `Swizzle` can express for a tile in shared memory, the simplest first.
std::vector<Layout> cute_swizzles();

struct TriedLayout {
  Layout layout;
  std::optional<LayoutCost> cost;  ///< Over all the cases. It is unset if the layout breaks up a wide access or a copy.
};

/// The few cheapest of each kind that the search tries, however little they gain.
std::vector<TriedLayout> list_tried_layouts(std::span<const LayoutCase> cases, const LayoutConstraints& constraints);

}  // namespace lds
