#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclBase.h>
#include "analyzer/frontend/clang/preprocessor_record.h"

namespace lds {

/// Whether a function is a library's host code that HostInterpreter would never enter. Its body then tells nothing, and
/// such bodies are a good part of the time that a parse takes.
bool has_needless_body(const clang::Decl& declaration);

/// Whether it is an instance of a skipped template for something of the user's, which its body might have called.
bool may_have_called_back(const clang::Decl& declaration);

/// Whether a library could call a template of the user's that leads to a kernel, so that a call that is missed may cost
/// an instance. It cannot reach a free function whose name it does not know.
bool library_may_reach_kernel(clang::ASTContext& ast, const PreprocessorRecord& record);

}  // namespace lds
