#include "analyzer/evaluate/interpreter.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/Support/SaveAndRestore.h>

#include "analyzer/lowering/ir/address_map.h"

namespace lds {
namespace {

constexpr std::int64_t kStepsPerSymbol = 4;
constexpr std::int64_t kStepsPerFoldedLane = 4;

bool is_scalar(const llvm::Type& type) {
  return type.isPointerTy() ||
         ((type.isIntegerTy() || type.isFloatingPointTy()) && type.getPrimitiveSizeInBits() <= 64);
}

llvm::Constant* constant_of(llvm::Type* type, std::int64_t bits) {
  const llvm::APInt number = llvm::APInt(64, bits, true).trunc(type->getPrimitiveSizeInBits());
  if (type->isIntegerTy()) return llvm::ConstantInt::get(type, number);
  return llvm::ConstantFP::get(type, llvm::APFloat(type->getFltSemantics(), number));
}

}  // namespace

std::optional<std::int64_t> bits_of(const llvm::Constant* constant) {
  if (constant == nullptr || !is_scalar(*constant->getType())) return std::nullopt;
  if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(constant)) return integer->getSExtValue();
  if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(constant))
    return real->getValue().bitcastToAPInt().getSExtValue();
  return llvm::isa<llvm::UndefValue, llvm::ConstantPointerNull>(constant) ? std::optional(0) : std::nullopt;
}

Interpreter::Interpreter(const Context& context, Symbols symbols, std::array<Affine, 3> block_index,
                         unsigned first_thread)
    : context_(context),
      slice_(context.slice),
      layout_(slice_.kernel().function->getDataLayout()),
      symbols_(std::move(symbols)),
      block_index_(std::move(block_index)),
      first_thread_(first_thread),
      values_(slice_.size()),
      parameters_(context.request.parameters.size()) {}

void Interpreter::execute(const llvm::Instruction& instruction, const ActiveLanes& active) {
  active_lanes_ = &active;
  active_ = active.may;
  const std::size_t known_symbols = symbols_.size();
  if (instruction.getType()->isVoidTy() && primitive_of(instruction) == Primitive::access) {
    record(llvm::cast<llvm::CallInst>(instruction));
  } else {
    if (!context_.profile.assumed_grid && !complete(context_.request.launch.grid)) note_reliance_on_grid(instruction);
    if (instruction.mayWriteToMemory() && !llvm::isa<llvm::LoadInst>(instruction)) write_memory(instruction);
    if (!instruction.getType()->isVoidTy())
      set(instruction,
          narrow_data(instruction, note_shrinking(instruction, compute(*llvm::cast<llvm::Operator>(&instruction)))));
  }
  context_.budget.spend(1 + (kStepsPerSymbol * static_cast<std::int64_t>(symbols_.size() - known_symbols)),
                        &instruction);
}

Affine Interpreter::value_of(const llvm::Value& value) {
  if (const auto* instruction = llvm::dyn_cast<llvm::Instruction>(&value))
    return values_[slice_.number_of(*instruction)];
  if (const auto bits = bits_of(llvm::dyn_cast<llvm::Constant>(&value)))
    return Algebra::constant(width_of(value), *bits);
  if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&value)) return address_of(*variable);
  if (llvm::isa<llvm::ConstantExpr>(value)) {
    const llvm::SaveAndRestore all_lanes(active_, first_lanes(kMaxLanes));
    return compute(llvm::cast<llvm::Operator>(value));
  }
  return unfollowed(value);
}

Affine Interpreter::unfollowed(const llvm::Value& constant) {
  return {width_of(constant), Lanes(), {{symbols_.add({.cause = {Cause::Kind::unfollowed}}), Lanes(1)}}};
}

unsigned Interpreter::width_of(const llvm::Value& value) const {
  return is_scalar(*value.getType()) ? layout_.getTypeSizeInBits(value.getType()).getFixedValue() : 64;
}

Affine Interpreter::unknown(const llvm::Instruction& instruction, Cause::Kind kind, bool varies) {
  const bool is_pointer =
      instruction.getType()->isPointerTy() && instruction.getType()->getPointerAddressSpace() != kSharedAddressSpace;
  const SymbolId symbol =
      symbols_.add({.varies = varies, .is_size = !varies && !is_pointer, .cause = {kind, &instruction}});
  return algebra().of_symbol(width_of(instruction), symbol, is_pointer && !varies ? kAllocationAlignment : 1);
}

Affine Interpreter::compute(const llvm::Operator& operation) {
  using Op = llvm::Instruction;
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(&operation);
  if (const auto* read = llvm::dyn_cast<llvm::LoadInst>(&operation)) return load(*read);
  const bool on_scalars =
      is_scalar(*operation.getType()) &&
      (llvm::isa<llvm::CallInst>(operation) ||
       llvm::all_of(operation.operand_values(), [](const llvm::Value* v) { return is_scalar(*v->getType()); }));
  if (!on_scalars && instruction != nullptr) return fold(*instruction);

  const Algebra math = algebra();
  const auto operand = [&](unsigned index) { return value_of(*operation.getOperand(index)); };
  const auto binary = static_cast<Op::BinaryOps>(operation.getOpcode());
  switch (operation.getOpcode()) {
    case Op::Add: return math.add(operand(0), operand(1));
    case Op::Sub: return math.subtract(operand(0), operand(1));
    case Op::Mul: return math.multiply(operand(0), operand(1));
    case Op::UDiv:
    case Op::SDiv: return math.divide(operand(0), operand(1), binary == Op::SDiv);
    case Op::URem:
    case Op::SRem: return math.remainder(operand(0), operand(1), binary == Op::SRem);
    case Op::Shl:
    case Op::LShr:
    case Op::AShr: return math.shift(binary, operand(0), operand(1));
    case Op::Or:
      if (width_of(operation) > 1 && llvm::cast<llvm::PossiblyDisjointInst>(operation).isDisjoint())
        return math.add(operand(0), operand(1));
      [[fallthrough]];
    case Op::And:
    case Op::Xor: return math.bitwise(binary, operand(0), operand(1));
    case Op::SExt: return math.extend(operand(0), width_of(operation), true);
    case Op::ZExt:
    case Op::Trunc:
    case Op::PtrToInt:
    case Op::PtrToAddr:
    case Op::IntToPtr: return math.extend(operand(0), width_of(operation), false);
    case Op::BitCast:
    case Op::Freeze: return operand(0);
    case Op::AddrSpaceCast: return cast_address(operand(0), *operation.getOperand(0)->getType(), *operation.getType());
    case Op::GetElementPtr: return compute_address(llvm::cast<llvm::GEPOperator>(operation));
    case Op::Select: return math.select(operand(0), operand(1), operand(2));
    case Op::ICmp:
      return compare(llvm::cast<llvm::ICmpInst>(operation).getPredicate(), *operation.getOperand(0),
                     *operation.getOperand(1));
    case Op::Call: return compute_call(llvm::cast<llvm::CallInst>(operation));
    case Op::Alloca: {
      const std::int64_t offset = kLocalSpacing * (slice_.number_of(*instruction) % 1024);
      return Algebra::constant(width_of(operation), start_of(Window::local) + offset -
                                                        generic_offset(operation.getType()->getPointerAddressSpace()));
    }
    default: return instruction != nullptr ? fold(*instruction) : unfollowed(operation);
  }
}

Affine Interpreter::compute_call(const llvm::CallInst& call) {
  if (const std::optional<Primitive> primitive = primitive_of(call)) return compute_primitive(*primitive, call);
  const Algebra math = algebra();
  if (const auto* extreme = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&call)) {
    const Affine takes_left = compare(extreme->getPredicate(), *extreme->getLHS(), *extreme->getRHS());
    return math.select(takes_left, value_of(*extreme->getLHS()), value_of(*extreme->getRHS()));
  }
  if (call.getIntrinsicID() == llvm::Intrinsic::abs) {
    const Affine value = value_of(*call.getArgOperand(0));
    const Affine zero = Algebra::constant(value.width, 0);
    return math.select(math.compare(llvm::CmpInst::ICMP_SLT, value, zero), math.subtract(zero, value), value);
  }
  return fold(call);
}

Affine Interpreter::compute_address(const llvm::GEPOperator& address) {
  const Algebra math = algebra();
  Affine result = value_of(*address.getPointerOperand());
  for (auto step = llvm::gep_type_begin(address); step != llvm::gep_type_end(address); ++step) {
    if (llvm::StructType* record = step.getStructTypeOrNull()) {
      const unsigned field = llvm::cast<llvm::ConstantInt>(step.getOperand())->getZExtValue();
      const std::uint64_t offset = layout_.getStructLayout(record)->getElementOffset(field);
      result = math.add(result, Algebra::constant(result.width, static_cast<std::int64_t>(offset)));
    } else {
      const Lanes stride(static_cast<std::int64_t>(step.getSequentialElementStride(layout_).getFixedValue()));
      result = math.add(result, math.scale(math.extend(value_of(*step.getOperand()), result.width, true), stride));
    }
  }
  return result;
}

/// Whatever has no rule of its own is left to LLVM's constant folder, lane by lane: floats, bit counts and the like.
Affine Interpreter::fold(const llvm::Instruction& instruction) {
  if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction))
    return unknown(instruction, Cause::Kind::data, true);
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  const auto operands = call != nullptr ? call->args() : instruction.operands();
  std::vector<Affine> values;
  for (const llvm::Value* operand : operands) values.push_back(value_of(*operand));
  const auto pointers = llvm::to_vector(llvm::make_pointer_range(std::as_const(values)));
  Unknown result = algebra().describe_result(pointers);

  const auto is_number = [](const llvm::Value* value) {
    return is_scalar(*value->getType()) && !value->getType()->isPointerTy();
  };
  const bool is_pure = call == nullptr || (call->doesNotAccessMemory() && !call->isConvergent() &&
                                           !call->isInlineAsm() && !values.empty());
  bool folded = is_pure && is_number(&instruction) && llvm::all_of(operands, is_number) &&
                llvm::all_of(values, [](const Affine& value) { return value.is_concrete(); });
  const LaneMask lanes = result.varies ? active_ : lane_bit(lowest_lane(active_));
  const Lanes bits = Lanes::generate(lanes, [&](unsigned lane) {
    if (!folded) return std::int64_t{0};
    context_.budget.spend(kStepsPerFoldedLane, &instruction);
    llvm::SmallVector<llvm::Constant*, 4> constants;
    for (const auto& [operand, value] : llvm::zip(operands, values))
      constants.push_back(constant_of(operand->getType(), value.base[lane]));
    if (call != nullptr) constants.push_back(llvm::dyn_cast<llvm::Constant>(call->getCalledOperand()));
    const auto number = bits_of(llvm::ConstantFoldInstOperands(&instruction, constants, layout_));
    folded = number.has_value();
    return number.value_or(0);
  });
  if (folded) return algebra().concrete(width_of(instruction), bits);

  // A call that is no function of its operands, such as an exchange between lanes, may give each lane anything.
  if (!is_pure) result = {.varies = true, .cause = result.cause};
  if (!result.pending && (!result.cause || (!is_pure && result.cause.kind < Cause::Kind::data))) {
    result.cause = {Cause::Kind::unfollowed, &instruction};
  }
  return algebra().of_symbol(width_of(instruction), symbols_.add(result));
}

}  // namespace lds
