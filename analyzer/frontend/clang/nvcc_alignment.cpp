#include "analyzer/frontend/clang/nvcc_alignment.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/TargetInfo.h>

namespace lds {
namespace {

void align_casts(clang::Stmt* statement) {
  if (statement == nullptr) return;
  auto* cast = llvm::dyn_cast<clang::ExplicitCastExpr>(statement);
  if (cast != nullptr && cast->getCastKind() == clang::CK_BitCast && cast->getType()->isPointerType()) {
    // This kind is generated just like a bit cast, but is not looked through for a declaration's alignment.
    cast->setCastKind(clang::CK_AnyPointerToBlockPointerCast);
  }
  for (clang::Stmt* child : statement->children()) align_casts(child);
}

}  // namespace

void align_casts_as_nvcc(clang::Decl& declaration) {
  if (!declaration.getASTContext().getTargetInfo().getTriple().isNVPTX() || declaration.isTemplated()) return;
  if (auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
    if (function->hasAttr<clang::CUDADeviceAttr>() || function->hasAttr<clang::CUDAGlobalAttr>())
      align_casts(function->getBody());
  } else if (auto* scope = llvm::dyn_cast<clang::DeclContext>(&declaration)) {
    for (clang::Decl* member : scope->decls()) align_casts_as_nvcc(*member);
  }
}

}  // namespace lds
