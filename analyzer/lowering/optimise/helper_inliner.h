#pragma once

// CuTe spells an index as tens of thousands of tiny functions, nearly all of which come to nothing. LLVM inlines them
// as they are and only then promotes their variables, which takes time with the square of their number. Here each one
// is promoted and folded before it is inlined, and that is done once for all the kernels of a file.
//
// For example, `get<0>(tuple)` calls `getv(tuple)`, which keeps its argument in a variable and returns the address of a
// member. `getv` becomes one `getelementptr`, then so does `get<0>`, and that is all that its callers receive.

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace lds {

/// Inlines the functions that have no branch and that the optimiser is sure to inline. All other functions keep their
/// control flow, their variables and their mentions of shared arrays, so the result is still the code as written.
void inline_branch_free_helpers(llvm::Module& module, llvm::TargetMachine& machine);

}  // namespace lds
