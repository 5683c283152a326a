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

/// Many operations are affine only while their operand stays within some interval. `x < n` is constant while x stays
/// on one side of n, and `x / 32` while x stays within one multiple of 32. `room(lane)` gives that interval, relative
/// to the lane's base, so it always holds 0. The sum of the terms must stay within it for all values of the counted
/// symbols. If it does, no split is needed. Otherwise this works out, for each symbol, how many of its first values fit
/// even when the other symbols are at their extremes, and `choose_cut` picks the symbol to cut.
///
/// For example, take `x < 1000` with x = lane + 32*b, for 32 lanes and 32 blocks b. Lane 31 has the least room, up to
/// 968, and its term reaches 32*31 = 992. As 968/32 + 1 = 31 values of b fit, the split is a cut at b = 31. Blocks 0 to
/// 30 are then evaluated together, and block 31, in which some lanes fail the check, by itself.
///
/// A cut is always at 1 or more, so each split makes progress, and at worst ends in single values, which are constants.
std::optional<Split> Algebra::split_to_fit(const Affine& a, llvm::function_ref<Interval(unsigned)> room) const {
  if (a.is_concrete()) return std::nullopt;
  const auto reach = [&](const Term& term, unsigned lane) {
    const Counted* symbol = symbols_.counted(term.symbol);  // In these lanes, an unknown one has the factor 0.
    return symbol != nullptr ? Wide{term.factor[lane]} * (symbol->count - 1) : 0;
  };
  // For each term, how many of its symbol's values fit whatever the other symbols are.
  llvm::SmallVector<Wide, 4> fitting(a.terms.size(), Wide{1} << 64);
  LaneMask overflowing = 0;
  for (const unsigned lane : EachLane(active_ & ~unknown_lanes(a))) {
    Interval spare = room(lane);  // What is left of the room at both ends, when every term is at its extreme.
    for (const Term& term : a.terms) (term.factor[lane] < 0 ? spare.low : spare.high) -= reach(term, lane);
    if (spare.low <= 0 && spare.high >= 0) continue;
    overflowing |= lane_bit(lane);
    for (const auto& [term, count] : llvm::zip(a.terms, fitting)) {
      const Wide factor = term.factor[lane];
      // A cut of this symbol helps only if the overflow is at the end towards which the term moves.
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
    if (best && rank < best_rank && !symbols_.counted(term.symbol)->is_iteration) continue;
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

/// A comparison must give each lane one answer for all values of the counted symbols, since a branch turns it into a
/// lane mask. With all symbols at 0, the answer is that of the two bases. It stays so as long as the difference of the
/// sides does not cross the point at which the answer changes, and as long as neither side wraps around. If either can
/// happen, the result is an unknown symbol that waits for the split which prevents it. That split is thrown only if the
/// result comes to decide a branch or an address, so a comparison that feeds neither costs nothing.
///
/// For example, `lane + 32*b < 1000` waits for a cut at b = 31, as `split_to_fit` shows. In `n + lane < n + 16`, with
/// an unknown n, the symbols cancel and lanes 0 to 15 are true. In `lane < n` they do not, and the answer is unknown.
Affine Algebra::compare(llvm::CmpInst::Predicate predicate, const Affine& a, const Affine& b) const {
  for (const Affine* side : {&a, &b}) {
    if (const std::optional<Split> split = symbols_.pending(*side, active_)) return awaiting(*split, 1, {&a, &b});
  }
  const bool is_equality = llvm::ICmpInst::isEquality(predicate);
  const bool is_unsigned = llvm::ICmpInst::isUnsigned(predicate);
  const Affine difference = is_equality ? subtract(a, b) : subtract(with_width(a, 64), with_width(b, 64));

  std::optional<Split> split = split_to_fit(difference, [&](unsigned lane) {
    constexpr unsigned kBitsOfNoLimit = 100;  // Far beyond any 64-bit difference.
    const Wide beyond = Wide{1} << (is_equality ? a.width : kBitsOfNoLimit);
    const Wide base = Wide{a.base[lane]} - b.base[lane];
    if (is_equality) {  // The next equality lies one wrap away at most.
      const Wide past = (base + beyond) % beyond;
      return past == 0 ? Interval{0, 0} : Interval{1 - past, beyond - 1 - past};
    }
    const bool zero_is_low = llvm::ICmpInst::isLE(predicate) || llvm::ICmpInst::isGT(predicate);
    const Wide first_high = zero_is_low ? 1 : 0;
    return base >= first_high ? Interval{first_high - base, beyond} : Interval{-beyond, first_high - 1 - base};
  });
  const LaneMask unknown = unknown_lanes(difference);
  if (!split && !is_equality && unknown != active_) {
    const Algebra closed(symbols_, active_ & ~unknown);
    split = closed.split_to_keep_range(a, is_unsigned);
    if (!split) split = closed.split_to_keep_range(b, is_unsigned);
  }
  if (split) return awaiting(*split, 1, {&a, &b});

  // Where both sides have the same unknown symbols, these are taken not to wrap, so the offsets decide.
  const LaneMask cancelled = unknown_lanes(a) & ~unknown;
  Affine outcome = compare_bases(predicate, a, b, active_);
  if (cancelled != 0 && is_unsigned)
    outcome = merge(cancelled, compare_bases(llvm::ICmpInst::getSignedPredicate(predicate), a, b, active_), outcome);
  if (unknown == 0) return outcome;
  Unknown answer = Algebra(symbols_, unknown).describe_result(&difference);
  answer.is_size = false;
  return merge(unknown, of_symbol(1, symbols_.add(answer)), outcome);
}

Affine Algebra::select(const Affine& condition, const Affine& a, const Affine& b) const {
  const LaneMask unsure = unknown_lanes(condition);
  Affine result = merge(condition.base.nonzero(active_), a, b);
  for (const Term& term : condition.terms) {
    // Truncation leaves a counted symbol's parity in a condition.
    if (symbols_.counted(term.symbol) != nullptr) return awaiting({term.symbol, 1, 2}, a.width, {&condition, &a, &b});
  }
  if (unsure != 0) {
    const Algebra doubtful(symbols_, unsure);
    result = merge(unsure, doubtful.blend(a, b, doubtful.describe_result(&condition)), result);
  }
  if (result.width == 1 && !result.assumed_of) result.assumed_of = condition.assumed_of;
  return result;
}

}  // namespace lds
