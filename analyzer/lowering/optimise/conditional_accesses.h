#pragma once

// For `v = c ? a[i] : b[j]`, Clang computes both addresses, picks one with a phi, and loads once. Those are two
// accesses in the source, with a line and an array each, but the IR has merged them before any pass runs. Both
// functions here are for IR that has not been optimised.

#include <llvm/IR/Module.h>

namespace lds {

/// Gives each such access a merged location, as if the optimiser had made it of two. No instruction changes.
void locate_conditional_accesses(llvm::Module& module);

/// Makes an access for each operand, under the condition on which that operand is chosen.
void separate_conditional_accesses(llvm::Module& module);

}  // namespace lds
