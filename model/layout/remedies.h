// Cures for conflicts that change the accesses, or where a tile starts, and not the tile's layout.
#pragma once

#include <optional>
#include <vector>

#include "model/layout/swizzle_solver.h"

namespace lds {

struct Remedy {
  enum class Kind : std::uint8_t {
    align_vector,  ///< The source has a vector, which the compiler has split as it does not know the alignment.
    merge_reads,   ///< Each lane reads neighbouring elements one by one.
    widen_reads,   ///< Neighbouring lanes read neighbouring elements, and each could read more of them instead.
    align_tile,    ///< The tile starts part of the way into a sector, which splits the copies into it.
  };

  Kind kind = Kind::align_vector;
  std::size_t site = 0;  ///< Of the access that gains the most.
  unsigned bytes = 0;    ///< The width that the accesses would have, or the alignment that the tile would.
  LayoutCost before;     ///< Of the accesses that it changes.
  LayoutCost after;
};

/// Those that would leave the accesses that they change without conflicts, when the array has `layout`.
std::vector<Remedy> find_remedies(const LayoutCase& subject, const Layout& layout = {});

}  // namespace lds
