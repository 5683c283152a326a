#include "analyzer/lowering/nvidia/ptx_arithmetic.h"

#include <llvm/ADT/StringSwitch.h>

#include "analyzer/lowering/ir/lane_exchange.h"
#include "analyzer/lowering/ir/primitives.h"
#include "model/hardware/lane_mask.h"

namespace lds {
namespace {

using llvm::Value;
using Op = llvm::Instruction;
using Values = llvm::SmallVector<Value*, 2>;

class Arithmetic {
 public:
  Arithmetic(llvm::IRBuilderBase& builder, PtxRegisters& registers, const PtxStatement& statement)
      : b_(builder),
        registers_(registers),
        s_(statement),
        bits_(statement.bits()),
        is_signed_(statement.type_class() == 's') {}

  Values compute() {
    if (bits_ == 0 || bits_ > 64 || s_.operands.size() < 2) return {};
    if (s_.opcode == "mov") return move();
    if (s_.opcode == "shfl") return shuffle();
    if (s_.opcode == "selp") return {b_.CreateSelect(operand(3, 1), operand(1), operand(2))};
    if (s_.type_class() == 'f' || s_.type_class(1) == 'f' || s_.has("sat") || s_.has("relu")) return {};
    if (s_.opcode == "setp") return compare();
    Value* value = binary();
    if (value == nullptr) value = other();
    return value != nullptr ? Values{value} : Values();
  }

 private:
  Value* operand(unsigned index, unsigned bits = 0) {
    return registers_.read(index < s_.operands.size() ? s_.operands[index] : "", bits != 0 ? bits : bits_);
  }
  Value* number(std::uint64_t value) { return b_.getIntN(bits_, value); }
  Value* widened(Value* value) { return b_.CreateIntCast(value, b_.getIntNTy(2 * bits_), is_signed_); }

  /// A move also packs and unpacks.
  Values move() {
    const auto to = ptx_elements(s_.operands[0]);
    const auto from = ptx_elements(s_.operands[1]);
    if (to.empty() || from.empty() || to.size() > bits_ || from.size() > bits_) return {};
    Value* whole = nullptr;
    for (const auto& [index, name] : llvm::enumerate(from)) {
      Value* part = b_.CreateZExt(registers_.read(name, bits_ / from.size()), b_.getIntNTy(bits_));
      whole = index == 0 ? part : b_.CreateAdd(whole, b_.CreateShl(part, index * bits_ / from.size()));
    }
    Values parts;
    for (std::size_t i = 0; i < to.size(); ++i) {
      parts.push_back(b_.CreateTrunc(i == 0 ? whole : b_.CreateLShr(whole, i * bits_ / to.size()),
                                     b_.getIntNTy(bits_ / to.size())));
    }
    return parts;
  }

  Values shuffle() {
    const auto* mode = llvm::find_if(kShuffleModes, [&](llvm::StringRef name) { return s_.has(name); });
    if (mode == kShuffleModes.end()) return {};
    const auto [value, in_range] = express_shuffle(b_, *mode, operand(1), operand(2, 32), operand(3, 32));
    return {value, in_range};
  }

  Values compare() {
    using Predicate = llvm::CmpInst::Predicate;
    const Predicate as_unsigned = llvm::StringSwitch<Predicate>(s_.modifiers.front())
                                      .Case("eq", Predicate::ICMP_EQ)
                                      .Case("ne", Predicate::ICMP_NE)
                                      .Cases({"lt", "lo"}, Predicate::ICMP_ULT)
                                      .Cases({"le", "ls"}, Predicate::ICMP_ULE)
                                      .Cases({"gt", "hi"}, Predicate::ICMP_UGT)
                                      .Cases({"ge", "hs"}, Predicate::ICMP_UGE)
                                      .Default(Predicate::BAD_ICMP_PREDICATE);
    if (as_unsigned == Predicate::BAD_ICMP_PREDICATE || s_.operands.size() != 3) return {};
    Value* holds = b_.CreateICmp(is_signed_ ? llvm::ICmpInst::getSignedPredicate(as_unsigned) : as_unsigned, operand(1),
                                 operand(2));
    return {holds, b_.CreateNot(holds)};
  }

  Value* binary() {
    const auto op = llvm::StringSwitch<std::optional<Op::BinaryOps>>(s_.opcode)
                        .Case("add", Op::Add)
                        .Case("sub", Op::Sub)
                        .Case("and", Op::And)
                        .Case("or", Op::Or)
                        .Case("xor", Op::Xor)
                        .Case("div", is_signed_ ? Op::SDiv : Op::UDiv)
                        .Case("rem", is_signed_ ? Op::SRem : Op::URem)
                        .Case("shl", Op::Shl)
                        .Case("shr", is_signed_ ? Op::AShr : Op::LShr)
                        .Default(std::nullopt);
    return op ? b_.CreateBinOp(*op, operand(1), operand(2)) : nullptr;
  }

  Value* other() {
    namespace id = llvm::Intrinsic;
    const llvm::StringRef opcode = s_.opcode;
    if (opcode == "mul" || opcode == "mul24") return product();
    if (opcode == "mad" || opcode == "mad24")
      return b_.CreateAdd(product(), operand(3, s_.has("wide") ? 2 * bits_ : bits_));
    if (opcode == "not") return b_.CreateNot(operand(1));
    if (opcode == "neg") return b_.CreateNeg(operand(1));
    if (opcode == "min") return b_.CreateBinaryIntrinsic(is_signed_ ? id::smin : id::umin, operand(1), operand(2));
    if (opcode == "max") return b_.CreateBinaryIntrinsic(is_signed_ ? id::smax : id::umax, operand(1), operand(2));
    if (opcode == "popc") return b_.CreateUnaryIntrinsic(id::ctpop, operand(1));
    if (opcode == "brev") return b_.CreateUnaryIntrinsic(id::bitreverse, operand(1));
    if (opcode == "clz") return b_.CreateBinaryIntrinsic(id::ctlz, operand(1), b_.getFalse());
    if (opcode == "cvt" && s_.bits(1) != 0) return convert();
    if (opcode == "cvta") return convert_address();
    if (opcode == "bfe" && !is_signed_)
      return b_.CreateAnd(b_.CreateLShr(operand(1), operand(2)), low_bits(operand(3)));
    if (opcode == "bfi") return insert_bits();
    if (opcode == "lop3") return look_up();
    if (opcode == "vote" && s_.has("ballot")) return ballot(operand(1, 1), operand(2));
    return nullptr;
  }

  Value* product() {
    if (!s_.has("wide") && !s_.has("hi")) return b_.CreateMul(operand(1), operand(2));
    Value* wide = b_.CreateMul(widened(operand(1)), widened(operand(2)));
    return s_.has("wide") ? wide : b_.CreateTrunc(b_.CreateLShr(wide, bits_), b_.getIntNTy(bits_));
  }

  /// A result that is narrower than its register is extended by its own sign.
  Value* convert() {
    Value* converted = b_.CreateIntCast(operand(1), b_.getIntNTy(s_.bits(1)), is_signed_);
    return s_.bits(1) < 32 ? b_.CreateIntCast(converted, b_.getInt32Ty(), s_.type_class(1) == 's') : converted;
  }

  Value* convert_address() {
    if (!s_.has("shared")) return operand(1);
    const unsigned from = s_.has("to") ? kGenericAddressSpace : kSharedAddressSpace;
    Value* pointer =
        b_.CreateAddrSpaceCast(registers_.address(s_.operands[1], from), b_.getPtrTy(kSharedAddressSpace - from));
    return b_.CreatePtrToInt(pointer, b_.getIntNTy(bits_));
  }

  Value* low_bits(Value* count) {
    return b_.CreateSelect(b_.CreateICmpULT(count, number(bits_)),
                           b_.CreateSub(b_.CreateShl(number(1), count), number(1)),
                           llvm::Constant::getAllOnesValue(count->getType()));
  }

  Value* insert_bits() {
    Value* field = b_.CreateShl(low_bits(operand(4)), operand(3));
    return b_.CreateOr(b_.CreateAnd(b_.CreateShl(operand(1), operand(3)), field),
                       b_.CreateAnd(operand(2), b_.CreateNot(field)));
  }

  /// Bit i of the last operand gives the result where the three inputs spell i.
  Value* look_up() {
    const auto* table = llvm::dyn_cast<llvm::ConstantInt>(operand(4));
    if (table == nullptr) return nullptr;
    Value* result = number(0);
    for (const unsigned row : EachLane(table->getZExtValue() & 0xff)) {
      const auto input = [&](unsigned index) {
        return (row >> (3 - index) & 1) != 0 ? operand(index) : b_.CreateNot(operand(index));
      };
      result = b_.CreateOr(result, b_.CreateAnd({input(1), input(2), input(3)}));
    }
    return result;
  }

  Value* ballot(Value* condition, Value* members) {
    return b_.CreateAnd(call_primitive(b_, Primitive::ballot, members->getType(), condition), members);
  }

  llvm::IRBuilderBase& b_;
  PtxRegisters& registers_;
  const PtxStatement& s_;
  unsigned bits_;
  bool is_signed_;
};

}  // namespace

Values compute_ptx(llvm::IRBuilderBase& builder, PtxRegisters& registers, const PtxStatement& statement) {
  return Arithmetic(builder, registers, statement).compute();
}

}  // namespace lds
