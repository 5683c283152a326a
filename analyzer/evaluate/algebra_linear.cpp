#include <llvm/Support/MathExtras.h>

#include "analyzer/evaluate/algebra.h"
#include "analyzer/lowering/ir/address_map.h"

namespace lds {
namespace {

/// Sums of data would otherwise grow with every iteration.
constexpr std::size_t kMostTerms = 16;

const Lanes& zeros() {
  static const Lanes kZeros;
  return kZeros;
}

/// Sign-extends the lowest bits of a number. Unlike two shifts, it takes only what every CPU can do on vectors.
struct SignExtension {
  explicit SignExtension(unsigned width)
      : mask(llvm::maskTrailingOnes<std::uint64_t>(width)), sign(std::uint64_t{1} << (width - 1)) {}

  std::int64_t operator()(std::uint64_t value) const {
    return static_cast<std::int64_t>(((value & mask) ^ sign) - sign);
  }

  std::uint64_t mask;
  std::uint64_t sign;
};

/// Most casts change no value, and their result then shares the operand's.
Lanes wrapped(LaneMask active, const Lanes& x, unsigned width) {
  const SignExtension wrap(width);
  if (x.vary_in(active) && x.bits_of(active, [=](std::uint64_t p) { return p ^ wrap(p); }) == 0) return x;
  return Lanes::combine(active, x, zeros(), [=](std::uint64_t p, std::uint64_t) { return wrap(p); });
}

/// `operation` of two values, modulo 2^width. It leaves the first as it is if the second is `neutral`.
template <class Operation>
Lanes apply(LaneMask active, const Lanes& x, const Lanes& y, unsigned width, Operation operation,
            std::int64_t neutral) {
  if (y == Lanes(neutral)) return wrapped(active, x, width);
  return Lanes::combine(active, x, y, [=, wrap = SignExtension(width)](std::uint64_t p, std::uint64_t q) {
    return wrap(operation(p, q));
  });
}

}  // namespace

/// Applies a linear function to the bases, and to each symbol's factors.
template <class Function>
Affine Algebra::combine(const Affine& a, const Affine& b, Function function) const {
  Affine result{a.width, function(a.base, b.base)};
  const auto* left = a.terms.begin();
  const auto* right = b.terms.begin();
  while (left != a.terms.end() || right != b.terms.end()) {
    const bool in_left = right == b.terms.end() || (left != a.terms.end() && left->symbol <= right->symbol);
    const bool in_right = left == a.terms.end() || (right != b.terms.end() && right->symbol <= left->symbol);
    const SymbolId symbol = in_left ? left->symbol : right->symbol;
    Lanes factor = function(in_left ? (left++)->factor : zeros(), in_right ? (right++)->factor : zeros());
    if (!factor.is_zero(active_)) result.terms.push_back({symbol, std::move(factor)});
  }
  if (result.terms.size() > kMostTerms) {
    const Affine terms{result.width, Lanes(), result.terms};
    result.terms = {{symbols_.add(describe_result(&terms)), Lanes(common_power_of_two(terms))}};
  }
  return result;
}

Affine Algebra::constant(unsigned width, std::int64_t value) {
  return {width, Lanes(llvm::SignExtend64(value, width))};
}

Affine Algebra::concrete(unsigned width, const Lanes& values) const { return with_width({width, values}, width); }

Affine Algebra::of_symbol(unsigned width, SymbolId symbol, std::int64_t factor) const {
  return with_width({width, Lanes(), {{symbol, Lanes(factor)}}}, width);
}

Affine Algebra::in_lanes(LaneMask lanes, unsigned width, const Unknown& symbol) const {
  return merge(lanes, of_symbol(width, symbols_.add(symbol)), constant(width, 0));
}

Affine Algebra::add(const Affine& a, const Affine& b) const {
  return combine(a, b, [&](const Lanes& x, const Lanes& y) {
    return x == zeros() ? wrapped(active_, y, a.width) : apply(active_, x, y, a.width, std::plus(), 0);
  });
}

Affine Algebra::subtract(const Affine& a, const Affine& b) const {
  return combine(a, b, [&](const Lanes& x, const Lanes& y) { return apply(active_, x, y, a.width, std::minus(), 0); });
}

Affine Algebra::scale(const Affine& a, const Lanes& factor) const {
  return combine(a, {}, [&](const Lanes& x, const Lanes& /*nothing*/) {
    return apply(active_, x, factor, a.width, std::multiplies(), 1);
  });
}

Affine Algebra::with_width(const Affine& a, unsigned width) const {
  Affine result = combine(a, {}, [&](const Lanes& x, const Lanes& /*nothing*/) { return wrapped(active_, x, width); });
  result.width = width;
  return result;
}

Affine Algebra::multiply(const Affine& a, const Affine& b) const {
  Affine product = add(scale(a, b.base), scale({a.width, Lanes(), b.terms}, a.base));
  for (const Term& left : a.terms) {
    for (const Term& right : b.terms) {
      const Affine x = of_symbol(a.width, left.symbol);
      const Affine y = of_symbol(a.width, right.symbol);
      product = add(product, scale(scale(opaque(a.width, {&x, &y}), left.factor), right.factor));
    }
  }
  return product;
}

Affine Algebra::merge(LaneMask from_a, const Affine& a, const Affine& b) const {
  if ((active_ & ~from_a) == 0) return a;
  if ((active_ & from_a) == 0) return b;
  Affine merged = combine(a, b, [&](const Lanes& x, const Lanes& y) {
    return Lanes::generate(active_, [&](unsigned lane) { return has_lane(from_a, lane) ? x[lane] : y[lane]; });
  });
  merged.assumed_of = a.assumed_of ? a.assumed_of : b.assumed_of;
  return merged;
}

Affine Algebra::permute(const Affine& a, const Lanes& source) const {
  Affine moved = combine(a, {}, [&](const Lanes& x, const Lanes& /*nothing*/) {
    return Lanes::generate(active_, [&](unsigned lane) { return x[source[lane]]; });
  });
  // Another lane's value of a symbol that varies is another symbol.
  Affine result{a.width, moved.base};
  for (Term& term : moved.terms) {
    if (const Unknown* own = symbols_.unknown(term.symbol); own != nullptr && own->varies) {
      Unknown symbol = *own;
      symbol.varies = !source.is_uniform(active_);
      term.symbol = symbols_.add(symbol);
    }
    result = add(result, {a.width, Lanes(), {term}});
  }
  return result;
}

Affine Algebra::blend(const Affine& a, const Affine& b, Unknown choice) const {
  const Affine difference = subtract(a, b);
  choice.is_size = false;
  choice.buffer.reset();
  choice.cause.through_choice = true;
  if (difference.is_concrete()) {
    if (difference.base.nonzero(active_) == 0) return b;
    return add(b, scale(of_symbol(a.width, symbols_.add(choice)), difference.base));
  }
  const Unknown distance = describe_result(&difference);
  choice.cause.join(distance.cause);
  choice.varies |= distance.varies;
  // A choice between shared memory and a buffer must not pass for some place in either of them.
  const auto in_shared = [&](const Affine& pointer) {
    return pointer.base.where(active_, [](std::int64_t base) { return window_of(base) == Window::shared; });
  };
  if (in_shared(a) != in_shared(b) && !(in_shared(a) == 0 ? a : b).is_concrete()) {
    choice.varies = true;
    return of_symbol(a.width, symbols_.add(choice));
  }
  LaneMask differing = difference.base.nonzero(active_);
  for (const Term& term : difference.terms) differing |= term.factor.nonzero(active_);
  return add(b, scale(in_lanes(differing, a.width, choice), Lanes(common_power_of_two(difference))));
}

Unknown Algebra::describe_result(llvm::ArrayRef<const Affine*> operands) const {
  Unknown result{.is_size = true};
  std::optional<SymbolId> fewest_values;
  bool knowable = true;
  for (const Affine* operand : operands) {
    result.varies |= !is_uniform(*operand);
    for (const Term& term : operand->terms) {
      if (term.factor.is_zero(active_)) continue;
      if (const Unknown* symbol = symbols_.unknown(term.symbol)) {
        knowable = false;
        result.is_size &= symbol->is_size;
        result.has_shrunk |= symbol->has_shrunk;
        result.cause.join(symbol->cause);
        if (!result.pending) result.pending = symbol->pending;
        continue;
      }
      result.is_size = false;
      if (!fewest_values || symbols_.counted(term.symbol)->count < symbols_.counted(*fewest_values)->count)
        fewest_values = term.symbol;
    }
  }
  result.is_size &= !result.varies;
  if (knowable && fewest_values) result.pending = Split{*fewest_values};
  return result;
}

Affine Algebra::opaque(unsigned width, llvm::ArrayRef<const Affine*> operands) const {
  return of_symbol(width, symbols_.add(describe_result(operands)));
}

Affine Algebra::awaiting(const Split& split, unsigned width, llvm::ArrayRef<const Affine*> operands) const {
  Unknown symbol = describe_result(operands);
  symbol.pending = split;
  return of_symbol(width, symbols_.add(symbol));
}

bool Algebra::is_uniform(const Affine& a) const {
  return a.base.is_uniform(active_) && llvm::all_of(a.terms, [&](const Term& term) {
           const Unknown* symbol = symbols_.unknown(term.symbol);
           const bool varies = symbol != nullptr && symbol->varies && !std::has_single_bit(active_);
           return term.factor.is_uniform(active_) && (!varies || term.factor.first(active_) == 0);
         });
}

LaneMask Algebra::unknown_lanes(const Affine& a) const {
  LaneMask lanes = 0;
  for (const Term& term : a.terms) lanes |= symbols_.unknown(term.symbol) != nullptr ? term.factor.nonzero(active_) : 0;
  return lanes;
}

std::int64_t Algebra::common_power_of_two(const Affine& a) const {
  constexpr std::uint64_t kLargestOfUse = std::uint64_t{1} << 30;
  std::uint64_t bits = a.base.bits(active_) | kLargestOfUse;
  for (const Term& term : a.terms) bits |= term.factor.bits(active_);
  return std::int64_t{1} << std::countr_zero(bits);
}

}  // namespace lds
