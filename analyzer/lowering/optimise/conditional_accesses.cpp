#include "analyzer/lowering/optimise/conditional_accesses.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "analyzer/lowering/ir/merged_locations.h"

namespace lds {
namespace {

/// Whether a value is a phi that picks among addresses, or among further such phis. The limit on their nesting also
/// rules out phis that lead to each other, as those of a loop may in IR that is not Clang's.
bool is_conditional(const llvm::Value& address, int depth = 0) {
  constexpr int kDeepestNesting = 16;
  const auto* phi = llvm::dyn_cast<llvm::PHINode>(&address);
  return phi != nullptr && depth < kDeepestNesting &&
         llvm::all_of(
             phi->incoming_values(),
             [&](const llvm::Value* operand) {
               return !llvm::isa<llvm::PHINode>(operand) || is_conditional(*operand, depth + 1);
             });
}

/// The pointer operands of loads, stores and copies that a conditional gives.
std::vector<llvm::Use*> conditional_pointers(llvm::Module& module) {
  std::vector<llvm::Use*> found;
  for (llvm::Function& function : module) {
    for (llvm::Instruction& access : llvm::instructions(function)) {
      if (!llvm::isa<llvm::LoadInst, llvm::StoreInst, llvm::MemTransferInst>(access)) continue;
      auto* pointer = llvm::find_if(access.operands(), [&](const llvm::Use& operand) {
        const bool is_stored_value = llvm::isa<llvm::StoreInst>(access) && operand.getOperandNo() == 0;
        return operand->getType()->isPointerTy() && !is_stored_value && is_conditional(*operand);
      });
      if (pointer != access.op_end()) found.push_back(pointer);
    }
  }
  return found;
}

/// An address that is a constant has no location of its own, and takes `otherwise`.
llvm::DILocation* location_of(const llvm::Value& address, llvm::DILocation* otherwise) {
  if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&address)) {
    llvm::DILocation* all = nullptr;
    for (const llvm::Value* operand : phi->incoming_values())
      all = merge_locations(all, location_of(*operand, otherwise));
    return all;
  }
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(&address);
  return instruction != nullptr && instruction->getDebugLoc() ? instruction->getDebugLoc().get() : otherwise;
}

/// One operand of a conditional, as it is seen where the conditional has ended.
struct Operand {
  llvm::Value* address = nullptr;  ///< Poison unless it is chosen.
  llvm::Value* is_chosen = nullptr;
  llvm::DILocation* location = nullptr;
};

std::vector<Operand> operands_of(llvm::Value& address, llvm::DILocation* otherwise) {
  llvm::IRBuilder<> builder(address.getContext());
  auto* phi = llvm::dyn_cast<llvm::PHINode>(&address);
  if (phi == nullptr) return {{&address, builder.getTrue(), location_of(address, otherwise)}};
  builder.SetInsertPoint(phi);
  std::vector<Operand> operands;
  for (const auto& [from, incoming] : llvm::zip(phi->blocks(), phi->incoming_values())) {
    const auto only_from_there = [&](llvm::Value* value, llvm::Value* elsewhere) {
      llvm::PHINode* passed_on = builder.CreatePHI(value->getType(), phi->getNumIncomingValues());
      for (llvm::BasicBlock* block : phi->blocks()) passed_on->addIncoming(block == from ? value : elsewhere, block);
      return passed_on;
    };
    for (const Operand& inner : operands_of(*incoming, otherwise)) {
      operands.push_back({only_from_there(inner.address, llvm::PoisonValue::get(phi->getType())),
                          only_from_there(inner.is_chosen, builder.getFalse()), inner.location});
    }
  }
  return operands;
}

void separate(llvm::Use& pointer) {
  auto* access = llvm::cast<llvm::Instruction>(pointer.getUser());
  llvm::Value* result = llvm::isa<llvm::LoadInst>(access) ? llvm::PoisonValue::get(access->getType()) : nullptr;
  for (const Operand& operand : operands_of(*pointer, access->getDebugLoc().get())) {
    llvm::BasicBlock* before = access->getParent();
    llvm::Instruction* copy = access->clone();
    copy->insertBefore(llvm::SplitBlockAndInsertIfThen(operand.is_chosen, access->getIterator(), false)->getIterator());
    copy->setOperand(pointer.getOperandNo(), operand.address);
    copy->setDebugLoc(operand.location);
    if (result == nullptr) continue;
    llvm::PHINode* so_far = llvm::PHINode::Create(access->getType(), 2, "", access->getIterator());
    so_far->addIncoming(result, before);
    so_far->addIncoming(copy, copy->getParent());
    result = so_far;
  }
  if (result != nullptr) access->replaceAllUsesWith(result);
  access->eraseFromParent();
}

}  // namespace

void locate_conditional_accesses(llvm::Module& module) {
  for (const llvm::Use* pointer : conditional_pointers(module)) {
    auto* access = llvm::cast<llvm::Instruction>(pointer->getUser());
    access->setDebugLoc(location_of(**pointer, access->getDebugLoc().get()));
  }
}

void separate_conditional_accesses(llvm::Module& module) {
  for (llvm::Use* pointer : conditional_pointers(module)) separate(*pointer);
}

}  // namespace lds
