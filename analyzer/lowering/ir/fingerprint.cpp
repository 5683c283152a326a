#include "analyzer/lowering/ir/fingerprint.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StableHashing.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>

#include "analyzer/lowering/ir/primitives.h"
#include "analyzer/lowering/ir/shared_memory.h"

namespace lds {
namespace {

using Values = llvm::SetVector<const llvm::Value*>;

/// The distance between two addresses is a number, and so is an index.
bool passes_address_on(const llvm::Use& use) {
  const llvm::User& user = *use.getUser();
  if (llvm::isa<llvm::GEPOperator>(user)) return use.getOperandNo() == 0;
  if (llvm::isa<llvm::SubOperator>(user))
    return use.getOperandNo() == 0 && !llvm::isa<llvm::PtrToIntOperator>(user.getOperand(1));
  return llvm::isa<llvm::ConstantExpr, llvm::CastInst, llvm::BinaryOperator, llvm::PHINode, llvm::SelectInst,
                   llvm::FreezeInst>(user);
}

/// The values that are shared addresses, as pointers or as integers.
Values addresses_in(const LoweredKernel& kernel, const std::set<ArrayId>& kept) {
  Values addresses;
  for (const llvm::GlobalVariable* array : llvm::make_first_range(kernel.shared_offsets)) {
    if (!kept.contains(id_of(*array))) addresses.insert(array);
  }
  for (const llvm::Instruction& marker : llvm::instructions(kernel.function)) {
    if (primitive_of(marker) != Primitive::access) continue;
    const MemoryInstruction& access = kernel.instructions[constant_operand(marker, 0)];
    if (access.space != Space::shared ||
        llvm::any_of(access.arrays, [&](const ArrayId& id) { return kept.contains(id); }))
      continue;
    // The address may have been through a local array or a struct, which hides where it came from.
    const llvm::Value* address = marker.getOperand(1);
    for (; llvm::isa<llvm::CastInst, llvm::GetElementPtrInst>(address);
         address = llvm::cast<llvm::User>(address)->getOperand(0))
      addresses.insert(address);
    if (llvm::isa<llvm::Instruction>(address)) addresses.insert(address);
  }
  for (std::size_t i = 0; i < addresses.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows meanwhile
    for (const llvm::Use& use : addresses[i]->uses()) {
      if (passes_address_on(use)) addresses.insert(use.getUser());
    }
  }
  return addresses;
}

const llvm::Value* local_written_by(const llvm::Instruction& instruction) {
  const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
  return store != nullptr ? llvm::dyn_cast<llvm::AllocaInst>(llvm::getUnderlyingObject(store->getPointerOperand(), 0))
                          : nullptr;
}

/// Whether an address is only used to get at memory. If it is compared or written out, its value is a result.
bool is_only_accessed(const llvm::Use& address) {
  const llvm::User* user = address.getUser();
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user))
    return address.getOperandNo() == llvm::StoreInst::getPointerOperandIndex() || local_written_by(*store) != nullptr;
  if (llvm::isa<llvm::ICmpInst>(user)) return llvm::isa<llvm::ConstantPointerNull>(user->getOperand(1));
  return llvm::isa<llvm::LoadInst, llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst, llvm::CallInst>(user);
}

/// What tells two instructions with the same opcode and operands apart.
std::uint64_t variant_of(const llvm::User& user, const llvm::DataLayout& layout) {
  if (const auto* comparison = llvm::dyn_cast<llvm::CmpInst>(&user)) return comparison->getPredicate();
  const auto* step = llvm::dyn_cast<llvm::GEPOperator>(&user);
  return step != nullptr ? layout.getTypeAllocSize(step->getSourceElementType()).getFixedValue() : 0;
}

std::uint64_t hash_of_constant(const llvm::Value& value) {
  if (const auto* whole = llvm::dyn_cast<llvm::ConstantInt>(&value)) return whole->getValue().getLimitedValue();
  if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(&value))
    return real->getValue().bitcastToAPInt().getLimitedValue();
  if (const auto* table = llvm::dyn_cast<llvm::ConstantDataSequential>(&value))
    return llvm::xxh3_64bits(table->getRawDataValues());
  if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(&value))
    return global->hasInitializer() && !llvm::isa<llvm::GlobalValue>(global->getInitializer())
               ? hash_of_constant(*global->getInitializer())
               : 0;
  const auto* function = llvm::dyn_cast<llvm::Function>(&value);
  return function != nullptr && function->isDeclaration() ? llvm::xxh3_64bits(function->getName()) : 0;
}

}  // namespace

std::uint64_t fingerprint_of(const LoweredKernel& kernel, const std::set<ArrayId>& kept,
                             const std::map<unsigned, std::uint64_t>& arguments) {
  const Values addresses = addresses_in(kernel, kept);
  Values computed;
  llvm::DenseMap<const llvm::Value*, std::vector<const llvm::Value*>> stores_to;
  for (const llvm::Instruction& instruction : llvm::instructions(kernel.function)) {
    if (const llvm::Value* local = local_written_by(instruction)) {
      stores_to[local].push_back(&instruction);
    } else if (instruction.isTerminator()) {
      if (instruction.getNumSuccessors() > 1) computed.insert(&instruction);
    } else if (instruction.mayWriteToMemory() && !primitive_of(instruction) && !instruction.isLifetimeStartOrEnd()) {
      computed.insert(&instruction);
    }
  }

  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < computed.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows meanwhile
    const auto& user = llvm::cast<llvm::User>(*computed[i]);
    llvm::SmallVector<llvm::stable_hash> parts = {llvm::Operator::getOpcode(&user),
                                                  variant_of(user, kernel.function->getDataLayout())};
    if (primitive_of(user) == Primitive::parameter && arguments.contains(constant_operand(user, 0)))
      parts.push_back(arguments.at(constant_operand(user, 0)));
    // An intrinsic of wmma is given a stride beside its address.
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&user);
    const bool has_stride = call != nullptr && call->getCalledOperand()->getName().contains(".stride") &&
                            addresses.contains(call->getArgOperand(0));
    for (const llvm::Use& operand : user.operands()) {
      if (addresses.contains(operand) && is_only_accessed(operand)) continue;
      if (has_stride && operand.getOperandNo() + 1 == call->arg_size()) continue;
      parts.push_back(hash_of_constant(*operand));
      if (llvm::isa<llvm::Instruction, llvm::ConstantExpr>(operand)) computed.insert(operand);
    }
    computed.insert_range(stores_to.lookup(&user));
    sum += llvm::stable_hash_combine(parts);
  }
  return sum;
}

}  // namespace lds
