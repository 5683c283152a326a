#pragma once

#include <llvm/IR/PassManager.h>

namespace lds {

/// nvcc unrolls a small loop of unknown length four times, where LLVM would take eight. That decides what is merged.
struct NvccUnrollingPass : llvm::PassInfoMixin<NvccUnrollingPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace lds
