#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "analyzer/evaluate/affine.h"
#include "analyzer/evaluate/symbols.h"

namespace lds {

/// What the lanes have put in their local arrays, such as the two pointers of a double buffer.
class LocalMemory {
 public:
  void store(const Lanes& address, const Affine& value, LaneMask lanes, Symbols& symbols);

  /// None unless each of `lanes` stored a value of this width at its address.
  std::optional<Affine> load(const Lanes& address, unsigned width, LaneMask lanes, Symbols& symbols) const;

  void forget() { cells_.clear(); }
  bool operator==(const LocalMemory&) const = default;

 private:
  struct Cell {
    Affine value;
    LaneMask written = 0;

    bool operator==(const Cell&) const = default;
  };

  std::map<std::int64_t, Cell> cells_;
};

}  // namespace lds
