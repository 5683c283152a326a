#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/Support/KnownBits.h>

#include "analyzer/evaluate/interpreter.h"

namespace lds {
namespace {

/// A wider range is more than any shared memory holds.
constexpr std::uint64_t kWidestRange = std::uint64_t{1} << 18;

bool may_narrow(const llvm::Instruction& instruction) {
  using Op = llvm::Instruction;
  return instruction.getType()->isIntegerTy() && !instruction.getType()->isIntegerTy(1) &&
         instruction.getType()->getIntegerBitWidth() <= 64 &&
         (llvm::isa<llvm::IntrinsicInst>(instruction) ||
          llvm::is_contained(std::initializer_list<unsigned>{Op::And, Op::Or, Op::Xor, Op::LShr, Op::AShr, Op::URem,
                                                             Op::UDiv, Op::ZExt, Op::SExt, Op::Select},
                             instruction.getOpcode()));
}

}  // namespace

/// `data & 255` has 256 values, which the algebra does not see. It does know more of the lowest bits, and those stay.
Affine Interpreter::narrow_data(const llvm::Instruction& instruction, Affine value) {
  if (value.is_concrete() || !may_narrow(instruction)) return value;
  const Algebra math = algebra();
  Unknown data{.varies = true};
  std::uint64_t reach = 0;
  bool varies = false;
  for (const Term& term : value.terms) {
    if (symbols_.counted(term.symbol) != nullptr) return value;
    const Unknown& symbol = *symbols_.unknown(term.symbol);
    if (symbol.pending) return value;
    data.cause.join(symbol.cause);
    varies |= symbol.varies;
    const std::uint64_t step =
        term.factor.is_uniform(active_) ? std::abs(term.factor.first(active_) % (std::int64_t{1} << 40)) : kWidestRange;
    reach += symbol.values != 0 ? step * (symbol.values - 1) : kWidestRange;
  }
  if (!varies || data.cause.kind != Cause::Kind::data || math.unknown_lanes(value) != active_) return value;

  const llvm::ConstantRange range =
      llvm::ConstantRange::fromKnownBits(llvm::computeKnownBits(&instruction, layout_), true)
          .intersectWith(llvm::computeConstantRange(&instruction, true), llvm::ConstantRange::Signed);
  if (range.isEmptySet() || range.getMinSignedBits() > 32) return value;
  const std::int64_t step = math.common_power_of_two({value.width, Lanes(), value.terms});
  const std::int64_t least = range.getSignedMin().getSExtValue() & -step;
  const std::int64_t width = range.getSignedMax().getSExtValue() - least;
  if (step <= 0 || std::cmp_greater_equal(width, std::min(reach, kWidestRange))) return value;
  data.values = (width / step) + 1;
  const Lanes first = Lanes::generate(active_, [&](unsigned lane) { return least + (value.base[lane] & (step - 1)); });
  return math.add(math.concrete(value.width, first), math.of_symbol(value.width, symbols_.add(data), step));
}

}  // namespace lds
