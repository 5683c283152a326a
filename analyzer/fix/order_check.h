// Whether an edit has only moved a kernel's data within shared memory.
//
// The edit may be any text at all, such as a new value for a macro, so nothing says where each element has gone.
// Instead, one block is run before and after the edit. The two runs must take the same steps, which pairs each address
// of the one with an address of the other. A write notes its pair for both addresses, and a read must find its own pair
// noted for both. Then each read gets its data from the same write as before. For rows of 2 that get a pitch of 3:
//
//     write (0, 0) (1, 1) (2, 3) (3, 4)
//     read  (2, 3)    is right.
//     read  (2, 2)    is wrong: this access has kept the old pitch.
//
// A later write may pair an address anew, so a buffer may be used again for a tile of another shape. Between two
// barriers the waves run in any order, so the check is made once from the first wave to the last, and once backwards.
#pragma once

#include <set>

#include "analyzer/core/access_order.h"

namespace lds {

/// From the worst to the best.
enum class OrderMatch : std::uint8_t {
  changes_more,  ///< The steps differ, or what the kernel computes does.
  other_data,    ///< A read gets other data, or an access is now misaligned or past the end of its array.
  same_data,
  one_to_one,  ///< No address is ever paired anew, so the data are the same whichever steps run, and in any order.
};

OrderMatch compare_orders(const AccessOrder& before, const AccessOrder& after);

/// The numbers of the arrays that have another size, or of which some address has changed. The two must take the same
/// steps.
std::set<std::size_t> changed_arrays(const AccessOrder& before, const AccessOrder& after);

}  // namespace lds
