#pragma once

#include <clang/AST/ASTContext.h>

namespace lds {

/// Whether any code of the file does more with a variable than to read its value or one of its elements.
bool may_be_written(const clang::VarDecl& variable);

}  // namespace lds
