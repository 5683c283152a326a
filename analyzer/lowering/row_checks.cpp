#include "analyzer/lowering/row_checks.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <llvm/Transforms/Utils/ModuleUtils.h>
#include <filesystem>
#include "analyzer/lowering/ir/intrinsics.h"
#include "analyzer/lowering/ir/shared_memory.h"
#include "analyzer/lowering/optimise/kernel_copy.h"
#include "analyzer/lowering/optimise/optimiser.h"
#include "analyzer/project/source_file.h"

namespace lds {
namespace {

/// While the optimiser runs, a check is a call of a function of its own with the condition that should hold. So no two
/// checks can be merged, and no branch is added.
using CheckFunctions = std::vector<std::pair<llvm::Function*, RowCheck>>;

void add_check(llvm::GetElementPtrInst& subscript, std::int64_t limit, RowCheck check, CheckFunctions& checks) {
  llvm::IRBuilder<> builder(&subscript);
  auto* function = llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), builder.getInt1Ty(), false),
                                          llvm::GlobalValue::ExternalLinkage, "__lds_check", subscript.getModule());
  function->setOnlyAccessesInaccessibleMemory();
  function->setDoesNotThrow();
  function->setWillReturn();
  llvm::Value* index = subscript.getOperand(2);
  builder.CreateCall(function, builder.CreateICmpULT(index, llvm::ConstantInt::get(index->getType(), limit)));
  if (const llvm::DILocation* place = subscript.getDebugLoc()) {
    const std::filesystem::path file = std::filesystem::path(place->getDirectory().str()) / place->getFilename().str();
    check.location = {shortest_path(file), place->getLine(), place->getColumn()};
  }
  checks.emplace_back(function, std::move(check));
}

/// Clang makes `getelementptr ROW_TYPE, row, 0, index` of each subscript, unless all the indices so far are constant.
CheckFunctions add_checks(llvm::Module& module, const std::map<ArrayId, ArrayShape>& arrays) {
  std::vector<llvm::GetElementPtrInst*> subscripts;
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* subscript = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction);
      if (subscript != nullptr && subscript->getNumIndices() == 2) subscripts.push_back(subscript);
    }
  }
  CheckFunctions checks;
  for (llvm::GetElementPtrInst* subscript : subscripts) {
    const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(llvm::getUnderlyingObject(subscript, /*MaxLookup=*/0));
    const auto array = variable != nullptr ? arrays.find(id_of(*variable)) : arrays.end();
    if (array == arrays.end()) continue;
    const auto& [id, shape] = *array;
    llvm::Type* type = variable->getValueType();
    for (std::size_t depth = 1; depth < shape.extents.size(); ++depth) {
      type = type->getArrayElementType();
      if (type != subscript->getSourceElementType()) continue;
      add_check(*subscript, shape.extents[depth], {id}, checks);
      if (depth + 1 == shape.extents.size() && shape.padding > 0)
        add_check(*subscript, shape.row() - shape.padding, {id, true}, checks);
    }
  }
  return checks;
}

void ignore_guards(llvm::Function& kernel, const CheckFunctions& checks) {
  const llvm::LoopInfo loops{llvm::DominatorTree(kernel)};
  llvm::SetVector<const llvm::Value*> feeding;
  for (const llvm::Function* check : llvm::make_first_range(checks)) feeding.insert_range(check->users());
  llvm::SmallPtrSet<const llvm::BasicBlock*, 8> exits;
  for (std::size_t i = 0; i < feeding.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows meanwhile
    const auto* instruction = llvm::dyn_cast<llvm::Instruction>(feeding[i]);
    if (instruction == nullptr) continue;
    feeding.insert_range(instruction->operand_values());
    if (!llvm::isa<llvm::PHINode>(instruction) || !loops.isLoopHeader(instruction->getParent())) continue;
    llvm::SmallVector<llvm::BasicBlock*> exiting;
    loops.getLoopFor(instruction->getParent())->getExitingBlocks(exiting);
    exits.insert_range(exiting);
  }
  for (llvm::BasicBlock& block : kernel) {
    llvm::Instruction* branch = block.getTerminator();
    if (exits.contains(&block) || !llvm::isa<llvm::BranchInst, llvm::SwitchInst>(branch) ||
        branch->getNumSuccessors() < 2)
      continue;
    llvm::IRBuilder<> builder(branch);
    llvm::Type* type = branch->getOperand(0)->getType();
    const std::string name = "__lds_any" + std::to_string(type->getIntegerBitWidth());
    branch->setOperand(0, builder.CreateCall(kernel.getParent()->getOrInsertFunction(name, type)));
  }
}

/// Tells LLVM what the evaluator is told, so that it can bound a sum of a thread's index and an unknown value.
void declare_block(llvm::Function& kernel, const Dim3& block) {
  llvm::IRBuilder<> builder(kernel.getContext());
  for (llvm::Instruction& instruction : llvm::instructions(kernel)) {
    const auto coordinate = coordinate_read_by(instruction);
    if (!coordinate) continue;
    const auto size = static_cast<std::uint32_t>(block.at(coordinate->second));
    if (coordinate->first == Primitive::block_size) instruction.replaceAllUsesWith(builder.getInt32(size));
    if (coordinate->first == Primitive::thread_index)
      llvm::cast<llvm::CallBase>(instruction).addRangeRetAttr({llvm::APInt(32, 0), llvm::APInt(32, size)});
  }
  // An AMD kernel loads its block's size from memory, and one of LLVM's passes replaces those loads by this.
  llvm::SmallVector<llvm::Metadata*, 3> sizes;
  for (const std::int64_t size : block) sizes.push_back(llvm::ConstantAsMetadata::get(builder.getInt32(size)));
  kernel.setMetadata("reqd_work_group_size", llvm::MDNode::get(kernel.getContext(), sizes));
}

/// Replaces a check's calls by stores to its marker. Returns that, or null if the check always holds.
llvm::GlobalVariable* store_on_failure(llvm::Module& module, llvm::Function& check, std::size_t number) {
  llvm::GlobalVariable* marker = nullptr;
  for (llvm::User* user : llvm::make_early_inc_range(check.users())) {
    auto* call = llvm::cast<llvm::CallInst>(user);
    llvm::IRBuilder<> builder(call);
    if (!llvm::PatternMatch::match(call->getArgOperand(0), llvm::PatternMatch::m_One())) {
      if (marker == nullptr) {
        marker = new llvm::GlobalVariable(module, builder.getInt32Ty(), false, llvm::GlobalValue::InternalLinkage,
                                          llvm::PoisonValue::get(builder.getInt32Ty()),
                                          "__lds_marker" + std::to_string(number), nullptr,
                                          llvm::GlobalValue::NotThreadLocal, kSharedAddressSpace);
      }
      builder.SetInsertPoint(llvm::SplitBlockAndInsertIfElse(call->getArgOperand(0), call->getIterator(), false));
      builder.CreateStore(builder.getInt32(0), marker, /*isVolatile=*/true);
    }
    call->eraseFromParent();
  }
  return marker;
}

}  // namespace

RowChecks::RowChecks(const llvm::Module& source, const std::string& symbol, const Architecture& target,
                     const Dim3& block, const std::map<ArrayId, ArrayShape>& arrays, Guards guards) {
  const std::unique_ptr<llvm::Module> module = copy_kernels(source, {&symbol, 1});
  const CheckFunctions checks = add_checks(*module, arrays);
  // The optimiser would delete the function of a check that it finds to be never run.
  llvm::SmallVector<llvm::GlobalValue*> functions(llvm::make_first_range(checks));
  llvm::appendToCompilerUsed(*module, functions);
  const auto machine = create_target_machine(*module, target);
  llvm::Function& kernel = *module->getFunction(symbol);
  if (guards == Guards::ignored) {
    // The conditions must go before anything is simplified, as even level 0 proves a check from the branch above it.
    inline_and_promote(*module, *machine);
    ignore_guards(kernel, checks);
  }
  optimise(*module, *machine, 0);
  if (guards == Guards::used) {
    declare_block(kernel, block);
    optimise(*module, *machine, 2);
  }
  llvm::removeFromUsedLists(*module, [&](llvm::Constant* used) { return llvm::is_contained(functions, used); });

  for (const auto& [number, entry] : llvm::enumerate(checks)) {
    const auto& [function, check] = entry;
    function->removeDeadConstantUsers();
    for (const llvm::User* call : function->users())
      are_all_inlined_ &= llvm::cast<llvm::Instruction>(call)->getFunction() == &kernel;
    if (const llvm::GlobalVariable* marker = store_on_failure(*module, *function, number))
      by_marker_.emplace(id_of(*marker), check);
  }
  kernel_ = lowered_.emplace(*module, std::span(&symbol, 1), target, Optimisation{.level = 0}).kernels().front();
  for (MemoryInstruction& instruction : kernel_.instructions) {
    if (!by_marker_.contains(instruction.array())) instruction.space = Space::global;
  }
}

}  // namespace lds
