#pragma once

#include <llvm/ADT/SetVector.h>

#include "analyzer/frontend/clang/reachable_code.h"

namespace lds {

/// Adds to some shared variables the pointers, references and objects that they are handed to, directly or not. That
/// includes the parameters of helpers and the fields of those objects. It ignores the order of the statements.
void add_aliases(const ReachableCode& code, llvm::SetVector<const clang::ValueDecl*>& variables);

}  // namespace lds
