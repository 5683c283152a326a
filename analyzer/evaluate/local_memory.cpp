#include "analyzer/evaluate/local_memory.h"

#include <llvm/Support/MathExtras.h>

#include "analyzer/evaluate/algebra.h"

namespace lds {
namespace {

constexpr std::int64_t kWidestCell = 8;

std::int64_t bytes_of(const Affine& value) { return llvm::divideCeil(value.width, 8); }

LaneMask lanes_at_first(const Lanes& address, LaneMask lanes) {
  return address.where(lanes, [first = address.first(lanes)](std::int64_t other) { return other == first; });
}

}  // namespace

void LocalMemory::store(const Lanes& address, const Affine& value, LaneMask lanes, Symbols& symbols) {
  while (lanes != 0) {
    const std::int64_t at = address.first(lanes);
    const LaneMask here = lanes_at_first(address, lanes);
    lanes &= ~here;
    for (auto it = cells_.upper_bound(at - kWidestCell); it != cells_.end() && it->first < at + bytes_of(value); ++it) {
      if (it->first + bytes_of(it->second.value) > at) it->second.written &= ~here;
    }
    Cell& cell = cells_[at];
    cell.written = (cell.value.width == value.width ? cell.written : 0) | here;
    cell.value = Algebra(symbols, cell.written).merge(here, value, cell.value);
  }
}

std::optional<Affine> LocalMemory::load(const Lanes& address, unsigned width, LaneMask lanes, Symbols& symbols) const {
  Affine loaded{width};
  for (LaneMask done = 0; done != lanes;) {
    const LaneMask here = lanes_at_first(address, lanes & ~done);
    const auto cell = cells_.find(address.first(here));
    if (cell == cells_.end() || cell->second.value.width != width || (here & ~cell->second.written) != 0)
      return std::nullopt;
    done |= here;
    loaded = Algebra(symbols, done).merge(here, cell->second.value, loaded);
  }
  return loaded;
}

}  // namespace lds
