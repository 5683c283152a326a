#pragma once

#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <optional>

#include "model/lane_mask.h"

namespace lds {

/// An integer for each lane. One that all lanes share is stored once.
class Lanes {
 public:
  Lanes() : Lanes(0) {}
  explicit Lanes(std::int64_t shared) : values_{shared} {}

  /// Lanes outside `active` get no meaningful value.
  template <class Function>
  static Lanes generate(LaneMask active, Function value_of) {
    Lanes lanes;
    lanes.values_.assign(kMaxLanes - std::countl_zero(active) + 1, 0);
    for (const unsigned lane : EachLane(active)) lanes.values_[lane] = value_of(lane);
    return lanes.is_uniform(active) ? Lanes(lanes.first(active)) : lanes;
  }

  template <class Function>
  static Lanes combine(LaneMask active, const Lanes& a, const Lanes& b, Function function) {
    if (a.values_.size() == 1 && b.values_.size() == 1) return Lanes(function(a[0], b[0]));
    return generate(active, [&](unsigned lane) { return function(a[lane], b[lane]); });
  }

  std::int64_t operator[](unsigned lane) const { return values_[std::min<std::size_t>(lane, values_.size() - 1)]; }
  std::int64_t first(LaneMask active) const { return (*this)[lowest_lane(active)]; }

  template <class Predicate>
  LaneMask where(LaneMask active, Predicate holds) const {
    if (values_.size() == 1) return holds(values_[0]) ? active : 0;
    LaneMask found = 0;
    for (const unsigned lane : EachLane(active)) found |= holds((*this)[lane]) ? lane_bit(lane) : 0;
    return found;
  }

  LaneMask nonzero(LaneMask active) const {
    return where(active, [](std::int64_t value) { return value != 0; });
  }

  bool is_uniform(LaneMask active) const {
    return where(active, [reference = first(active)](std::int64_t value) { return value != reference; }) == 0;
  }

  /// All the lanes' values, ORed. Its trailing zeros are those that they share.
  std::uint64_t bits(LaneMask active) const {
    std::uint64_t all = 0;
    where(active, [&](std::int64_t value) { return (all |= static_cast<std::uint64_t>(value)) != 0; });
    return all;
  }

  bool operator==(const Lanes&) const = default;

 private:
  llvm::SmallVector<std::int64_t, 1> values_;
};

using SymbolId = unsigned;

struct Term {
  SymbolId symbol = 0;
  Lanes factor;

  bool operator==(const Term&) const = default;
};

/// A value in every lane: base + the sum of factor * symbol, modulo 2^width.
/// The numbers are kept sign-extended, so true is -1. Pointers and floats are their bits.
struct Affine {
  unsigned width = 32;
  Lanes base;
  llvm::SmallVector<Term, 1> terms;  ///< In the order of their symbols.
  /// Of a condition: it holds only if a check against this symbol passes.
  std::optional<SymbolId> assumed_of;

  bool is_concrete() const { return terms.empty(); }
  bool operator==(const Affine&) const = default;
};

}  // namespace lds
