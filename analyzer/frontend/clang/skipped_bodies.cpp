#include "analyzer/frontend/clang/skipped_bodies.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SmallPtrSet.h>
#include "analyzer/frontend/clang/declarations.h"

namespace lds {
namespace {

bool is_librarys(const clang::Decl& declaration) {
  return declaration.getLocation().isInvalid() ||
         declaration.getASTContext().getSourceManager().isInSystemHeader(declaration.getLocation());
}

/// Goes through template arguments, and stops at the first thing of the user's.
class ArgumentWalker : public clang::DynamicRecursiveASTVisitor {
 public:
  bool is_all_librarys(const clang::DeclContext* scope) {
    for (; scope != nullptr && seen_.insert(scope).second; scope = scope->getParent()) {
      const clang::TemplateArgumentList* arguments = nullptr;
      if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(scope))
        arguments = function->getTemplateSpecializationArgs();
      if (const auto* record = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(scope))
        arguments = &record->getTemplateArgs();
      if (arguments != nullptr && !TraverseTemplateArguments(arguments->asArray())) return false;
    }
    return true;
  }

  bool VisitTagType(clang::TagType* type) override {
    return is_librarys(*type->getDecl()) && is_all_librarys(type->getDecl());
  }

  bool TraverseTemplateName(clang::TemplateName name) override {
    return name.getAsTemplateDecl() == nullptr || is_librarys(*name.getAsTemplateDecl());
  }

 private:
  llvm::SmallPtrSet<const clang::DeclContext*, 16> seen_;
};

bool stands_for_kernel(const clang::NamedDecl* named) { return is_kernel(*named->getUnderlyingDecl()); }

bool names_kernel(const clang::Stmt* statement) {
  if (statement == nullptr) return false;
  const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(statement);
  const auto* overloads = llvm::dyn_cast<clang::OverloadExpr>(statement);
  return llvm::isa<clang::CUDAKernelCallExpr>(statement) ||
         (reference != nullptr && is_kernel(*reference->getDecl())) ||
         (overloads != nullptr && llvm::any_of(overloads->decls(), stands_for_kernel)) ||
         llvm::any_of(statement->children(), names_kernel);
}

/// Stops at the first template that names a kernel.
class TemplateWalker : public clang::DynamicRecursiveASTVisitor {
 public:
  TemplateWalker() { ShouldVisitImplicitCode = true; }

  bool TraverseDecl(clang::Decl* declaration) override {
    const bool is_passed =
        declaration == nullptr || (!llvm::isa<clang::TranslationUnitDecl>(declaration) && is_librarys(*declaration));
    return is_passed || clang::DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitFunctionDecl(clang::FunctionDecl* function) override {
    return !function->isDependentContext() || !names_kernel(function->getBody());
  }
};

}  // namespace

bool has_needless_body(const clang::Decl& declaration) {
  const clang::FunctionDecl* function = declaration.getAsFunction();
  if (function == nullptr || function->hasAttr<clang::CUDADeviceAttr>() || function->hasAttr<clang::CUDAGlobalAttr>() ||
      !is_librarys(*function))
    return false;
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(function);
  if (llvm::isa<clang::CXXConstructorDecl>(function)) {
    const clang::CXXDestructorDecl* destructor = method->getParent()->getDestructor();
    return destructor != nullptr && destructor->isUserProvided();
  }
  return (method != nullptr && method->isInstance()) || function->getReturnType()->isVoidType();
}

bool may_have_called_back(const clang::Decl& declaration) {
  const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
  return function != nullptr && function->hasSkippedBody() && !ArgumentWalker().is_all_librarys(function);
}

bool names_kernel_in_template(clang::ASTContext& ast) { return !TemplateWalker().TraverseAST(ast); }

}  // namespace lds
