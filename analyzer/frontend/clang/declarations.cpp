#include "analyzer/frontend/clang/declarations.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>

namespace lds {

bool is_kernel(const clang::Decl& declaration) {
  const clang::FunctionDecl* function = declaration.getAsFunction();
  return function != nullptr && function->hasAttr<clang::CUDAGlobalAttr>();
}

bool is_on_host(const clang::FunctionDecl* function) {
  if (function == nullptr) return false;
  if (clang::isLambdaCallOperator(function)) return is_on_host(function_of(*function));
  return !is_kernel(*function) && !function->hasAttr<clang::CUDADeviceAttr>();
}

const clang::FunctionDecl* function_of(const clang::Decl& declaration) {
  return llvm::dyn_cast_if_present<clang::FunctionDecl>(declaration.getParentFunctionOrMethod(/*LexicalParent=*/true));
}

}  // namespace lds
