#pragma once

namespace lds {

/// From where on something is worth a warning or a note.
struct Thresholds {
  unsigned percent = 10;  ///< Of a kernel's cycles that its conflicts take together.
  unsigned ways = 2;
  unsigned sector_waste = 4;  ///< Times the sectors that an access's bytes would fit in.
};

}  // namespace lds
