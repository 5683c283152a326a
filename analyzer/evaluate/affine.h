#pragma once

#include <llvm/ADT/SmallVector.h>

#include <array>
#include <cstdint>
#include <optional>
#include <utility>

#include "model/hardware/lane_mask.h"

namespace lds {

/// An integer for each lane. One that all lanes share is stored once.
class Lanes {
 public:
  Lanes() : Lanes(0) {}
  explicit Lanes(std::int64_t shared) : values_{shared} {}

  /// Lanes outside `active` get no meaningful value.
  template <class Function>
  static Lanes generate(LaneMask active, Function value_of) {
    std::array<std::int64_t, kMaxLanes + 1> values{};
    const unsigned end = kMaxLanes - std::countl_zero(active);
    bool differ = false;
    if (active == first_lanes(end)) {
      // The common case, as a plain loop that the compiler can vectorise.
      for (unsigned lane = 0; lane < end; ++lane) values[lane] = value_of(lane);
      for (unsigned lane = 0; lane < end; ++lane) differ |= values[lane] != values[0];
    } else {
      for (const unsigned lane : EachLane(active)) {
        values[lane] = value_of(lane);
        differ |= values[lane] != values[lowest_lane(active)];
      }
    }
    Lanes lanes(values[lowest_lane(active)]);
    if (differ) lanes.values_.assign(values.begin(), values.begin() + end + 1);
    return lanes;
  }

  template <class Function>
  static Lanes combine(LaneMask active, const Lanes& a, const Lanes& b, Function function) {
    if (a.values_.size() == 1 && b.values_.size() == 1) return Lanes(function(a[0], b[0]));
    const std::int64_t* left = a.values_.data();
    const std::int64_t* right = b.values_.data();
    if (a.covers(active) && b.values_.size() == 1)
      return generate(active, [&](unsigned lane) { return function(left[lane], *right); });
    if (a.covers(active) && b.covers(active))
      return generate(active, [&](unsigned lane) { return function(left[lane], right[lane]); });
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
  bool covers(LaneMask active) const { return std::cmp_greater_equal(values_.size(), std::bit_width(active)); }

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
