#include "analyzer/fix/order_check.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include <numeric>

namespace lds {
namespace {

using Place = AccessOrder::Place;
using Step = AccessOrder::Step;

auto shape_of(const Step& step) {
  return std::tuple(step.reads, step.writes, step.bytes, step.lanes, step.places.size());
}

bool takes_same_steps(const AccessOrder& before, const AccessOrder& after) {
  const auto is_same_step = [&](std::uint32_t a, std::uint32_t b) {
    return shape_of(before.steps[a]) == shape_of(after.steps[b]);
  };
  const auto is_same_wave = [&](const auto& a, const auto& b) {
    const auto [rest_of_a, rest_of_b] = std::ranges::mismatch(a, b, is_same_step);
    return before.is_cut ? rest_of_a == a.end() || rest_of_b == b.end() : rest_of_a == a.end() && rest_of_b == b.end();
  };
  return before.fingerprint == after.fingerprint && before.arrays.size() == after.arrays.size() &&
         std::ranges::equal(before.waves, after.waves, is_same_wave);
}

/// The most bytes that all the accesses are whole multiples of.
std::int32_t granule_of(const AccessOrder& order, std::int32_t granule) {
  for (const Step& step : order.steps) {
    granule = std::gcd(granule, static_cast<std::int32_t>(step.bytes));
    for (const Place& place : step.places) granule = std::gcd(granule, place.offset);
  }
  return granule;
}

class Pairing {
 public:
  Pairing(const AccessOrder& before, const AccessOrder& after)
      : before_(before), after_(after), granule_(granule_of(after, granule_of(before, 0))) {}

  /// Runs the waves from barrier to barrier, in the order given.
  OrderMatch run(const std::vector<std::size_t>& waves) {
    std::vector<std::size_t> next(waves.size());
    for (bool has_moved = true; has_moved && match_ != OrderMatch::other_data;) {
      has_moved = false;
      for (const std::size_t wave : waves) {
        // What follows could depend on steps that were not recorded.
        if (before_.is_cut && next[wave] == length_of(wave)) return match_;
        for (bool is_waiting = false; !is_waiting && next[wave] < length_of(wave); ++next[wave]) {
          const Step& step = before_.steps[before_.waves[wave][next[wave]]];
          take(step, after_.steps[after_.waves[wave][next[wave]]]);
          is_waiting = step.is_barrier();
          has_moved = true;
        }
      }
    }
    return match_;
  }

 private:
  using Cell = std::uint64_t;

  std::size_t length_of(std::size_t wave) const {
    return std::min(before_.waves[wave].size(), after_.waves[wave].size());
  }

  static bool is_legal(const AccessOrder& order, const Step& step, const Place& place) {
    const std::int64_t bytes = order.arrays[place.array].bytes;
    return place.offset % step.alignment == 0 && (bytes == 0 || place.offset + std::int64_t{step.bytes} <= bytes);
  }

  void take(const Step& old_step, const Step& new_step) {
    for (const auto& [was, is] : llvm::zip_equal(old_step.places, new_step.places)) {
      // An access that is not followed may be to any element, so none of its array may move.
      const bool may_move = before_.arrays[was.array].is_known && after_.arrays[is.array].is_known;
      if (was.array != is.array || (!may_move && was != is) ||
          (is_legal(before_, old_step, was) && !is_legal(after_, new_step, is)))
        match_ = OrderMatch::other_data;
      const Cell array = Cell{was.array} << 32;
      for (std::int32_t part = 0; std::cmp_less(part, old_step.bytes); part += granule_)
        pair(array + was.offset + part, array + is.offset + part, old_step.reads);
    }
  }

  /// Memory that nothing has written is paired by the first access to it.
  void pair(Cell was, Cell is, bool reads) {
    Cell& forward = new_of_.try_emplace(was, is).first->second;
    Cell& backward = old_of_.try_emplace(is, was).first->second;
    if (forward == is && backward == was) return;
    match_ = std::min(match_, reads ? OrderMatch::other_data : OrderMatch::same_data);
    forward = is;
    backward = was;
  }

  const AccessOrder& before_;
  const AccessOrder& after_;
  std::int32_t granule_;
  llvm::DenseMap<Cell, Cell> new_of_;
  llvm::DenseMap<Cell, Cell> old_of_;
  OrderMatch match_ = OrderMatch::one_to_one;
};

}  // namespace

std::set<std::size_t> changed_arrays(const AccessOrder& before, const AccessOrder& after) {
  std::set<std::size_t> changed;
  for (const auto& [number, was, is] : llvm::enumerate(before.arrays, after.arrays)) {
    if (was.bytes != is.bytes) changed.insert(number);
  }
  for (const auto& [old_wave, new_wave] : llvm::zip_equal(before.waves, after.waves)) {
    for (const auto& [old_step, new_step] : llvm::zip(old_wave, new_wave)) {
      for (const auto& [was, is] : llvm::zip_equal(before.steps[old_step].places, after.steps[new_step].places)) {
        if (was != is) changed.insert(was.array);
      }
    }
  }
  return changed;
}

OrderMatch compare_orders(const AccessOrder& before, const AccessOrder& after) {
  if (!takes_same_steps(before, after)) return OrderMatch::changes_more;
  for (const auto& [was, is] : llvm::zip_equal(before.arrays, after.arrays)) {
    if (was.is_known != is.is_known || (!was.is_known && was.bytes != is.bytes)) return OrderMatch::other_data;
  }
  std::vector<std::size_t> waves(before.waves.size());
  std::iota(waves.begin(), waves.end(), 0);
  const OrderMatch forwards = Pairing(before, after).run(waves);
  if (forwards != OrderMatch::same_data) return forwards;
  std::ranges::reverse(waves);
  return Pairing(before, after).run(waves);
}

}  // namespace lds
