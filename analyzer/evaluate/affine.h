#pragma once

#include <llvm/ADT/SmallVector.h>

#include <array>
#include <cstdint>
#include <optional>
#include <utility>

#include <llvm/ADT/IntrusiveRefCntPtr.h>
#include <algorithm>
#include <span>
#include "model/hardware/lane_mask.h"

namespace lds {

/// An integer for each lane. One that all lanes share is stored once. The values never change, so copies share them.
class Lanes {
 public:
  Lanes() : Lanes(0) {}
  explicit Lanes(std::int64_t shared) : shared_(shared) {}

  /// Lanes outside `active` get no meaningful value.
  template <class Function>
  static Lanes generate(LaneMask active, Function value_of) {
    llvm::IntrusiveRefCntPtr<Each> each(new Each);
    auto& values = each->values;
    const unsigned end = kMaxLanes - std::countl_zero(active);
    each->made_for = active;
    each->end = end;
    values[end] = 0;
    std::int64_t differences = 0;
    if (active == first_lanes(end)) {
      // The common case, as plain loops that the compiler can vectorise.
      for (unsigned lane = 0; lane < end; ++lane) values[lane] = value_of(lane);
      for (unsigned lane = 0; lane < end; ++lane) differences |= values[lane] ^ values[0];
    } else {
      std::fill_n(values.begin(), end, 0);
      for (const unsigned lane : EachLane(active)) {
        values[lane] = value_of(lane);
        differences |= values[lane] ^ values[lowest_lane(active)];
      }
    }
    if (differences == 0) return Lanes(values[std::min(lowest_lane(active), end)]);
    Lanes lanes;
    lanes.each_ = std::move(each);
    return lanes;
  }

  template <class Function>
  static Lanes combine(LaneMask active, const Lanes& a, const Lanes& b, Function function) {
    if (!a.each_ && !b.each_) return Lanes(function(a.shared_, b.shared_));
    if (a.covers(active) && !b.each_)
      return generate(active,
                      [&, left = a.data(), right = b.shared_](unsigned lane) { return function(left[lane], right); });
    if (!a.each_ && b.covers(active))
      return generate(active,
                      [&, left = a.shared_, right = b.data()](unsigned lane) { return function(left, right[lane]); });
    if (a.covers(active) && b.covers(active))
      return generate(
          active, [&, left = a.data(), right = b.data()](unsigned lane) { return function(left[lane], right[lane]); });
    return generate(active, [&](unsigned lane) { return function(a[lane], b[lane]); });
  }

  std::int64_t operator[](unsigned lane) const { return each_ ? each_->values[std::min(lane, each_->end)] : shared_; }
  std::int64_t first(LaneMask active) const { return (*this)[lowest_lane(active)]; }

  template <class Predicate>
  LaneMask where(LaneMask active, Predicate holds) const {
    if (!each_) return holds(shared_) ? active : 0;
    LaneMask found = 0;
    for (const unsigned lane : EachLane(active)) found |= holds((*this)[lane]) ? lane_bit(lane) : 0;
    return found;
  }

  LaneMask nonzero(LaneMask active) const {
    return where(active, [](std::int64_t value) { return value != 0; });
  }

  /// Whether they were generated for just these lanes, and differ among them. Generating them again would change
  /// nothing.
  bool vary_in(LaneMask active) const { return each_ && each_->made_for == active; }

  bool is_zero(LaneMask active) const { return !vary_in(active) && nonzero(active) == 0; }

  bool is_uniform(LaneMask active) const {
    return !vary_in(active) &&
           where(active, [reference = first(active)](std::int64_t value) { return value != reference; }) == 0;
  }

  /// All the lanes' values, ORed. Its trailing zeros are those that they share.
  std::uint64_t bits(LaneMask active) const {
    return bits_of(active, [](std::uint64_t value) { return value; });
  }

  /// The same for a function of the values, which must give 0 for 0.
  template <class Function>
  std::uint64_t bits_of(LaneMask active, Function function) const {
    if (!each_) return active != 0 ? function(shared_) : 0;
    std::uint64_t all = 0;
    if (vary_in(active)) {
      for (const std::int64_t value : std::span(data(), each_->end)) all |= function(value);
    } else {
      for (const unsigned lane : EachLane(active)) all |= function((*this)[lane]);
    }
    return all;
  }

  bool operator==(const Lanes& other) const {
    if (!each_ || !other.each_) return each_ == other.each_ && shared_ == other.shared_;
    return std::ranges::equal(std::span(data(), each_->end), std::span(other.data(), other.each_->end));
  }

 private:
  /// Only the values up to `end` are set. The one at `end` is 0, and stands for all later lanes.
  struct Each : llvm::RefCountedBase<Each> {
    LaneMask made_for = 0;  ///< The values of the other lanes are 0.
    unsigned end = 0;
    std::array<std::int64_t, kMaxLanes + 1> values;
  };

  const std::int64_t* data() const { return each_->values.data(); }
  bool covers(LaneMask active) const { return each_ && std::cmp_greater_equal(each_->end + 1, std::bit_width(active)); }

  std::int64_t shared_;
  llvm::IntrusiveRefCntPtr<Each> each_;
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
  llvm::SmallVector<Term, 4> terms;  ///< In the order of their symbols.
  /// Of a condition: it holds only if a check against this symbol passes.
  std::optional<SymbolId> assumed_of;

  bool is_concrete() const { return terms.empty(); }
  bool operator==(const Affine&) const = default;
};

}  // namespace lds
