#pragma once

#include <llvm/IR/IRBuilder.h>

#include "analyzer/lowering/nvidia/ptx_registers.h"
#include "analyzer/lowering/nvidia/ptx_syntax.h"

namespace lds {

/// The values of a statement's destinations, if it is integer arithmetic, a move or a lane exchange. Else nothing.
llvm::SmallVector<llvm::Value*, 2> compute_ptx(llvm::IRBuilderBase& builder, PtxRegisters& registers,
                                               const PtxStatement& statement);

}  // namespace lds
