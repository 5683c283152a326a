#include <llvm/ADT/APInt.h>
#include <llvm/IR/Instructions.h>

#include "analyzer/evaluate/algebra.h"

namespace lds {
namespace {

Affine compare_bases(llvm::CmpInst::Predicate predicate, const Affine& a, const Affine& b, LaneMask active) {
  const auto holds = [&](std::int64_t x, std::int64_t y) {
    return llvm::ICmpInst::compare(llvm::APInt(64, x, true), llvm::APInt(64, y, true), predicate) ? -1 : 0;
  };
  const std::array by_order = {holds(0, 1), holds(0, 0), holds(1, 0)};
  // With their top bits flipped, signed numbers are in the order of unsigned ones.
  const std::uint64_t flip = llvm::ICmpInst::isSigned(predicate) ? std::uint64_t{1} << 63 : 0;
  return {1, Lanes::combine(active, a.base, b.base, [&](std::uint64_t x, std::uint64_t y) {
            return by_order[((x ^ flip) < (y ^ flip) ? 0 : 1) + ((x ^ flip) > (y ^ flip) ? 1 : 0)];
          })};
}

}  // namespace

std::optional<Split> Algebra::split_to_fit(const Affine& a, llvm::function_ref<Interval(unsigned)> room) const {
  if (a.is_concrete()) return std::nullopt;
  const auto reach = [&](const Term& term, unsigned lane) {
    return Wide{term.factor[lane]} * (symbols_[term.symbol].count - 1);
  };
  // For each term, how many of its symbol's values fit whatever the other symbols are.
  llvm::SmallVector<Wide, 4> fitting(a.terms.size(), Wide{1} << 64);
  LaneMask overflowing = 0;
  for (const unsigned lane : EachLane(active_ & ~unknown_lanes(a))) {
    Interval spare = room(lane);
    for (const Term& term : a.terms) (term.factor[lane] < 0 ? spare.low : spare.high) -= reach(term, lane);
    if (spare.low <= 0 && spare.high >= 0) continue;
    overflowing |= lane_bit(lane);
    for (const auto& [term, count] : llvm::zip(a.terms, fitting)) {
      const Wide factor = term.factor[lane];
      const Wide space = reach(term, lane) + (factor < 0 ? spare.low : spare.high);
      const bool helps = factor < 0 ? spare.high >= 0 && space <= 0 : factor > 0 && spare.low <= 0 && space >= 0;
      count = std::min(count, helps ? (space / factor) + 1 : 0);
    }
  }
  return choose_cut(a, fitting, overflowing);
}

/// The innermost loop's symbol goes first, as its range is only a guess. Of the grid's, take one that has a clean
/// cut, and else peel the one with the longest step.
std::optional<Split> Algebra::choose_cut(const Affine& a, llvm::ArrayRef<Wide> fitting, LaneMask overflowing) const {
  std::optional<Split> best;
  std::pair<bool, Wide> best_rank;
  for (const auto& [term, count] : llvm::zip(a.terms, fitting)) {
    const LaneMask involved = term.factor.nonzero(overflowing);
    if (involved == 0) continue;
    const Wide step = term.factor.first(involved);
    const std::pair rank(count > 0, step < 0 ? -step : step);
    if (best && rank < best_rank && !symbols_[term.symbol].is_iteration) continue;
    best = Split{term.symbol, static_cast<std::uint64_t>(std::max<Wide>(count, 1))};
    best_rank = rank;
  }
  return best;
}

std::optional<Split> Algebra::split_to_keep_range(const Affine& a, bool keep_sign) const {
  // What can be known is not to be presumed.
  if (const std::optional<Split> split = symbols_.pending(a, active_)) return split;
  const Wide half = Wide{1} << (a.width - 1);
  return split_to_fit(a, [&](unsigned lane) {
    const Wide base = a.base[lane];
    return Interval{(keep_sign && base >= 0 ? 0 : -half) - base, (keep_sign && base < 0 ? -1 : half - 1) - base};
  });
}

Affine Algebra::compare(llvm::CmpInst::Predicate predicate, const Affine& a, const Affine& b) const {
  for (const Affine* side : {&a, &b}) {
    if (const std::optional<Split> split = symbols_.pending(*side, active_)) return awaiting(*split, 1, {&a, &b});
  }
  const bool is_equality = llvm::ICmpInst::isEquality(predicate);
  const bool is_unsigned = llvm::ICmpInst::isUnsigned(predicate);
  const Affine difference = is_equality ? subtract(a, b) : subtract(with_width(a, 64), with_width(b, 64));

  std::optional<Split> split = split_to_fit(difference, [&](unsigned lane) {
    const Wide beyond = Wide{1} << (is_equality ? a.width : 100);
    const Wide base = Wide{a.base[lane]} - b.base[lane];
    if (is_equality) {  // The next equality lies one wrap away at most.
      const Wide past = (base + beyond) % beyond;
      return past == 0 ? Interval{0, 0} : Interval{1 - past, beyond - 1 - past};
    }
    const bool zero_is_low = llvm::ICmpInst::isLE(predicate) || llvm::ICmpInst::isGT(predicate);
    const Wide first_high = zero_is_low ? 1 : 0;
    return base >= first_high ? Interval{first_high - base, beyond} : Interval{-beyond, first_high - 1 - base};
  });
  const LaneMask open = unknown_lanes(difference);
  if (!split && !is_equality && open != active_) {
    const Algebra closed(symbols_, active_ & ~open);
    split = closed.split_to_keep_range(a, is_unsigned);
    if (!split) split = closed.split_to_keep_range(b, is_unsigned);
  }
  if (split) return awaiting(*split, 1, {&a, &b});

  // Where both sides have the same open symbols, these are taken not to wrap, so the offsets decide.
  const LaneMask cancelled = unknown_lanes(a) & ~open;
  Affine outcome = compare_bases(predicate, a, b, active_);
  if (cancelled != 0 && is_unsigned)
    outcome = merge(cancelled, compare_bases(llvm::ICmpInst::getSignedPredicate(predicate), a, b, active_), outcome);
  if (open == 0) return outcome;
  Symbol cause = Algebra(symbols_, open).describe_result(&difference);
  cause.is_size = false;
  return merge(open, of_symbol(1, symbols_.add(cause)), outcome);
}

Affine Algebra::select(const Affine& condition, const Affine& a, const Affine& b) const {
  const LaneMask unsure = unknown_lanes(condition);
  Affine result = merge(condition.base.nonzero(active_), a, b);
  for (const Term& term : condition.terms) {
    // Truncation leaves a counted symbol's parity in a condition.
    if (!symbols_[term.symbol].is_unknown()) return awaiting({term.symbol, 1, 2}, a.width, {&condition, &a, &b});
  }
  if (unsure != 0) {
    const Algebra doubtful(symbols_, unsure);
    result = merge(unsure, doubtful.blend(a, b, doubtful.describe_result(&condition)), result);
  }
  if (result.width == 1 && !result.assumed_of) result.assumed_of = condition.assumed_of;
  return result;
}

}  // namespace lds
