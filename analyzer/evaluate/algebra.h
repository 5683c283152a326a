#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/InstrTypes.h>

#include <optional>

#include "analyzer/evaluate/affine.h"
#include "analyzer/evaluate/symbols.h"

namespace lds {

/// Integer operations on the active lanes. None fails: a result that is not affine holds a new unknown symbol, which
/// remembers why, and which split would mend it. Operands have equal widths.
class Algebra {
 public:
  Algebra(Symbols& symbols, LaneMask active) : symbols_(symbols), active_(active) {}

  // algebra_linear.cpp
  static Affine constant(unsigned width, std::int64_t value);
  Affine concrete(unsigned width, const Lanes& values) const;
  Affine of_symbol(unsigned width, SymbolId symbol, std::int64_t factor = 1) const;
  Affine add(const Affine& a, const Affine& b) const;
  Affine subtract(const Affine& a, const Affine& b) const;
  Affine scale(const Affine& a, const Lanes& factor) const;
  Affine multiply(const Affine& a, const Affine& b) const;
  Affine with_width(const Affine& a, unsigned width) const;  ///< Truncates, or extends without regard to wrapping.
  Affine merge(LaneMask from_a, const Affine& a, const Affine& b) const;
  Affine permute(const Affine& a, const Lanes& source) const;

  /// In each lane one of the two, for the reason that `choice` has.
  Affine blend(const Affine& a, const Affine& b, Unknown choice) const;

  /// A symbol for some function of the operands. It asks for their counted symbols' values, if that would tell it.
  Unknown describe_result(llvm::ArrayRef<const Affine*> operands) const;
  Affine opaque(unsigned width, llvm::ArrayRef<const Affine*> operands) const;

  bool is_uniform(const Affine& a) const;
  LaneMask unknown_lanes(const Affine& a) const;
  std::int64_t common_power_of_two(const Affine& a) const;  ///< That divides every lane whatever the symbols.

  // algebra_division.cpp
  Affine extend(const Affine& a, unsigned width, bool is_signed) const;
  Affine divide(const Affine& a, const Affine& b, bool is_signed) const;
  Affine remainder(const Affine& a, const Affine& b, bool is_signed) const;
  Affine shift(llvm::Instruction::BinaryOps op, const Affine& a, const Affine& by) const;
  Affine bitwise(llvm::Instruction::BinaryOps op, const Affine& a, const Affine& b) const;

  // algebra_comparison.cpp
  Affine compare(llvm::CmpInst::Predicate predicate, const Affine& a, const Affine& b) const;
  Affine select(const Affine& condition, const Affine& a, const Affine& b) const;

 private:
  __extension__ using Wide = __int128;
  struct Interval {
    Wide low;
    Wide high;
  };

  template <class Function>
  Affine combine(const Affine& a, const Affine& b, Function function) const;
  Affine in_lanes(LaneMask lanes, unsigned width, const Unknown& symbol) const;

  Affine floor_divide(const Affine& a, std::int64_t divisor) const;
  Affine modulo(const Affine& a, std::int64_t divisor) const;
  Affine mask_with(const Affine& a, const Lanes& mask) const;
  Affine divide_by_constant(const Affine& a, std::int64_t divisor, bool is_signed) const;

  /// The split, if any, that keeps the sum of `a`'s terms within `room(lane)` in each lane without an unknown symbol.
  std::optional<Split> split_to_fit(const Affine& a, llvm::function_ref<Interval(unsigned)> room) const;
  std::optional<Split> choose_cut(const Affine& a, llvm::ArrayRef<Wide> fitting, LaneMask overflowing) const;
  /// The split, if any, without which `a` wraps around, or with `keep_sign` changes its sign.
  std::optional<Split> split_to_keep_range(const Affine& a, bool keep_sign) const;
  Affine awaiting(const Split& split, unsigned width, llvm::ArrayRef<const Affine*> operands) const;

  Symbols& symbols_;
  LaneMask active_;
};

}  // namespace lds
