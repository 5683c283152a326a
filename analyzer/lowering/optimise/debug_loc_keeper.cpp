#include "analyzer/lowering/optimise/debug_loc_keeper.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Instructions.h>

namespace lds {

void DebugLocKeeper::watch(llvm::PassInstrumentationCallbacks& callbacks) {
  const auto around_hoisting = [this](llvm::StringRef pass, const llvm::Any& unit) {
    if (const auto* const* loop = llvm::any_cast<const llvm::Loop*>(&unit); loop != nullptr && pass.contains("LICM")) {
      for (const llvm::BasicBlock* block : (*loop)->blocks()) visit(*block);
      if (const llvm::BasicBlock* preheader = (*loop)->getLoopPreheader()) visit(*preheader);
    }
    const bool moves_accesses = pass == "SimplifyCFGPass" || pass == "GVNPass" || pass == "SpeculativeExecutionPass";
    if (const auto* const* function = llvm::any_cast<const llvm::Function*>(&unit);
        function != nullptr && moves_accesses)
      visit(**function);
  };
  callbacks.registerBeforeNonSkippedPassCallback(around_hoisting);
  callbacks.registerAfterPassCallback(
      [=](llvm::StringRef pass, const llvm::Any& unit, const llvm::PreservedAnalyses& preserved) {
        if (!preserved.areAllPreserved()) around_hoisting(pass, unit);
      });
}

void DebugLocKeeper::visit(const llvm::Function& function) {
  for (const llvm::BasicBlock& block : function) visit(block);
}

void DebugLocKeeper::visit(const llvm::BasicBlock& block) {
  for (const llvm::Instruction& instruction : block) {
    if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction)) continue;
    if (instruction.getDebugLoc() && instruction.getDebugLoc().getLine() != 0) {
      lines_[&instruction] = instruction.getDebugLoc();
    } else if (const llvm::DebugLoc earlier = lines_.lookup(&instruction)) {
      // Instrumentation is handed constant IR. A line changes no analysis.
      const_cast<llvm::Instruction&>(instruction).setDebugLoc(earlier);
    }
  }
}

}  // namespace lds
