#include <llvm/Support/MathExtras.h>

#include <numeric>

#include "analyzer/evaluate/algebra.h"

namespace lds {
namespace {

constexpr unsigned kHighestBit = 62;

std::uint64_t as_unsigned(std::int64_t value, unsigned width) {
  return static_cast<std::uint64_t>(value) & llvm::maskTrailingOnes<std::uint64_t>(width);
}

bool is_negative(std::int64_t value) { return value < 0; }

/// What would trap on a CPU gives 0. The source's behaviour is undefined there.
std::int64_t quotient(std::int64_t a, std::int64_t b, unsigned width, bool is_signed) {
  if (b == 0) return 0;
  if (!is_signed) return static_cast<std::int64_t>(as_unsigned(a, width) / as_unsigned(b, width));
  return b == -1 ? static_cast<std::int64_t>(-static_cast<std::uint64_t>(a)) : a / b;
}

}  // namespace

Affine Algebra::floor_divide(const Affine& a, std::int64_t divisor) const {
  const auto divided = [&](const Lanes& lanes) {
    return Lanes::combine(active_, lanes, Lanes(divisor),
                          [](std::int64_t x, std::int64_t y) { return llvm::divideFloorSigned(x, y); });
  };
  Affine whole{a.width, divided(a.base)};
  Affine rest{a.width, Lanes::combine(active_, a.base, Lanes(divisor), llvm::mod<std::int64_t, std::int64_t>)};
  for (const Term& term : a.terms) {
    if (term.factor.where(active_, [&](std::int64_t factor) { return factor % divisor != 0; }) == 0) {
      whole.terms.push_back({term.symbol, divided(term.factor)});
    } else {
      rest.terms.push_back(term);
    }
  }
  std::optional<Split> split = split_to_fit(
      rest, [&](unsigned lane) { return Interval{-rest.base[lane], Wide{divisor} - 1 - rest.base[lane]}; });
  if (split) {
    // Cuts make about two parts for each value of the quotient, and residues one for each step of a period.
    const Lanes& factor = llvm::find_if(rest.terms, [&](const Term& t) { return t.symbol == split->symbol; })->factor;
    std::int64_t step = divisor;
    for (const unsigned lane : EachLane(active_)) step = std::gcd(step, factor[lane] % divisor);
    const std::uint64_t period = divisor / step;
    const std::uint64_t quotients = symbols_.counted(split->symbol)->count / period;
    if (quotients > (split->cut == 1 ? 1 : period / 4)) split->modulus = period;
    return add(whole, awaiting(*split, a.width, &rest));
  }
  const LaneMask unknown = unknown_lanes(rest);
  return unknown == 0 ? whole
                      : add(whole, in_lanes(unknown, a.width, Algebra(symbols_, unknown).describe_result(&rest)));
}

/// Written as a - divisor * quotient, it keeps the residue of `a` even where the quotient is not known.
Affine Algebra::modulo(const Affine& a, std::int64_t divisor) const {
  const std::size_t known_symbols = symbols_.size();
  const Affine times = floor_divide(a, divisor);
  symbols_.deny_sizes_from(known_symbols);
  return subtract(a, scale(times, Lanes(divisor)));
}

Affine Algebra::extend(const Affine& a, unsigned width, bool is_signed) const {
  if (width <= a.width) return with_width(a, width);
  const Affine wide = with_width(a, width);
  // An index with an unknown symbol is taken not to wrap around 32 bits. A narrower one may be meant to.
  if (a.width < 32 && !a.is_concrete()) {
    const Affine bias = constant(width, is_signed ? std::int64_t{1} << (a.width - 1) : 0);
    return subtract(modulo(add(wide, bias), std::int64_t{1} << a.width), bias);
  }
  if (const std::optional<Split> split = split_to_keep_range(a, !is_signed)) return awaiting(*split, width, &a);
  const LaneMask negative = is_signed ? 0 : a.base.where(active_ & ~unknown_lanes(a), is_negative);
  return negative == 0
             ? wide
             : merge(negative, add(wide, constant(width, static_cast<std::int64_t>(std::uint64_t{1} << a.width))),
                     wide);
}

Affine Algebra::divide_by_constant(const Affine& a, std::int64_t divisor, bool is_signed) const {
  if (const std::optional<Split> split = split_to_keep_range(a, true)) return awaiting(*split, a.width, &a);
  const LaneMask negative = a.base.where(active_ & ~unknown_lanes(a), is_negative);
  if (negative == 0) return floor_divide(a, divisor);
  if (a.width > kHighestBit) return opaque(a.width, &a);
  const Affine wide = extend(a, 64, is_signed);
  const Affine rounded = is_signed ? merge(negative, add(wide, constant(64, divisor - 1)), wide) : wide;
  return with_width(floor_divide(rounded, divisor), a.width);
}

Affine Algebra::divide(const Affine& a, const Affine& b, bool is_signed) const {
  if (a.is_concrete() && b.is_concrete()) {
    return concrete(a.width, Lanes::combine(active_, a.base, b.base, [&](std::int64_t x, std::int64_t y) {
                      return quotient(x, y, a.width, is_signed);
                    }));
  }
  const bool by_constant = b.is_concrete() && b.base.is_uniform(active_) && b.base.first(active_) > 0;
  return by_constant ? divide_by_constant(a, b.base.first(active_), is_signed) : opaque(a.width, {&a, &b});
}

Affine Algebra::remainder(const Affine& a, const Affine& b, bool is_signed) const {
  if (!b.is_concrete()) return opaque(a.width, {&a, &b});
  const std::size_t known_symbols = symbols_.size();
  const Affine times = divide(a, b, is_signed);
  symbols_.deny_sizes_from(known_symbols);
  return subtract(a, scale(times, b.base));
}

Affine Algebra::shift(llvm::Instruction::BinaryOps op, const Affine& a, const Affine& by) const {
  const auto power_of_two = [&](std::int64_t bits) {
    return as_unsigned(bits, a.width) < a.width ? static_cast<std::int64_t>(std::uint64_t{1} << bits) : 0;
  };
  if (!by.is_concrete()) {
    return op == llvm::Instruction::Shl ? multiply(a, opaque(a.width, &by)) : opaque(a.width, {&a, &by});
  }
  const Lanes powers =
      Lanes::combine(active_, by.base, Lanes(), [&](std::int64_t bits, std::int64_t) { return power_of_two(bits); });
  if (op == llvm::Instruction::Shl) return scale(a, powers);
  const bool is_signed = op == llvm::Instruction::AShr;
  if (a.is_concrete()) {
    return concrete(a.width, Lanes::combine(active_, a.base, by.base, [&](std::int64_t x, std::int64_t bits) {
                      if (power_of_two(bits) == 0) return std::int64_t{0};
                      return is_signed ? x >> bits : static_cast<std::int64_t>(as_unsigned(x, a.width) >> bits);
                    }));
  }
  const std::int64_t divisor = powers.first(active_);
  if (!powers.is_uniform(active_) || divisor <= 0) return opaque(a.width, {&a, &by});
  if (!is_signed) return divide_by_constant(a, divisor, false);
  const std::optional<Split> split = split_to_keep_range(a, false);
  return split ? awaiting(*split, a.width, &a) : floor_divide(a, divisor);
}

/// A run of ones from bit i up to bit j keeps (a mod 2^j) - (a mod 2^i).
Affine Algebra::mask_with(const Affine& a, const Lanes& mask) const {
  const auto bit = [&](std::int64_t bits, unsigned index) { return index < a.width ? (bits >> index) & 1 : 0; };
  Affine result = constant(a.width, 0);
  for (unsigned j = 1; j <= a.width; ++j) {
    const Lanes edge = Lanes::combine(active_, mask, Lanes(),
                                      [&](std::int64_t bits, std::int64_t) { return bit(bits, j - 1) - bit(bits, j); });
    if (edge.nonzero(active_) == 0) continue;
    if (j == a.width) return add(result, scale(a, edge));
    if (j > kHighestBit) return opaque(a.width, &a);
    result = add(result, scale(modulo(a, std::int64_t{1} << j), edge));
  }
  return result;
}

Affine Algebra::bitwise(llvm::Instruction::BinaryOps op, const Affine& a, const Affine& b) const {
  if (a.width == 1) {
    Affine result;
    if (op == llvm::Instruction::And) result = select(a, b, constant(1, 0));
    if (op == llvm::Instruction::Or) result = select(a, constant(1, 1), b);
    if (op == llvm::Instruction::Xor) result = add(a, b);
    if (!result.assumed_of) result.assumed_of = a.assumed_of ? a.assumed_of : b.assumed_of;
    return result;
  }
  Affine both;
  if (a.is_concrete() && b.is_concrete()) {
    both = {a.width, Lanes::combine(active_, a.base, b.base, std::bit_and<>())};
  } else if (a.is_concrete() || b.is_concrete()) {
    both = a.is_concrete() ? mask_with(b, a.base) : mask_with(a, b.base);
  } else {
    return opaque(a.width, {&a, &b});
  }
  if (op == llvm::Instruction::And) return both;
  return subtract(add(a, b), scale(both, Lanes(op == llvm::Instruction::Or ? 1 : 2)));
}

}  // namespace lds
