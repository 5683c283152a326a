#pragma once

#include <cstdint>
#include <vector>

#include "model/hardware/lane_mask.h"
#include "model/prediction/array_id.h"

namespace lds {

/// What one block does to shared memory, in the order of the source. Two of these tell whether an edit has only moved
/// the data: see fix/order_check.h.
struct AccessOrder {
  /// What it stands for.
  enum class Scope : std::uint8_t {
    launch,         ///< The first block of the launch.
    any_arguments,  ///< The first block, with loops whose length an argument sets cut short.
    any_launch,     ///< All that any block may do, whatever the arguments and the data are.
  };

  struct Array {
    ArrayId id;
    std::int64_t bytes = 0;    ///< 0 if the launch sets the size.
    std::int64_t touched = 0;  ///< Where the last byte that is accessed ends.
    bool is_known = true;      ///< Otherwise some of its addresses are not.
  };

  struct Place {
    std::uint16_t array = 0;
    std::int32_t offset = 0;

    auto operator<=>(const Place&) const = default;
  };

  /// One execution of an instruction. A barrier neither reads nor writes.
  struct Step {
    bool reads = false;
    bool writes = false;
    unsigned bytes = 0;
    unsigned alignment = 1;
    LaneMask lanes = 0;
    std::vector<Place> places;  ///< For each of the lanes in turn. It is empty if they are not known.

    bool is_barrier() const { return !reads && !writes; }
  };

  Scope scope = Scope::launch;
  std::vector<Array> arrays;  ///< In the order in which they are first touched.
  std::vector<Step> steps;
  std::vector<std::vector<std::uint32_t>> waves;  ///< The steps that each wave takes.
  bool is_cut = false;            ///< The waves were stopped early, though not before each access had been seen.
  std::uint64_t fingerprint = 0;  ///< Of all that the kernel computes, other than these addresses.

  /// The bytes of dynamic shared memory that it needs.
  std::int64_t dynamic_bytes() const {
    for (const Array& array : arrays) {
      if (array.bytes == 0) return array.touched;
    }
    return 0;
  }
};

}  // namespace lds
