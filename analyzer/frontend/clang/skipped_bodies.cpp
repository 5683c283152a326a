#include "analyzer/frontend/clang/skipped_bodies.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/Support/SaveAndRestore.h>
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

/// Finds the templates that name a kernel, and which templates name each function.
class TemplateWalker : public clang::DynamicRecursiveASTVisitor {
 public:
  TemplateWalker() { ShouldVisitImplicitCode = true; }

  bool TraverseDecl(clang::Decl* declaration) override {
    if (declaration == nullptr || (!llvm::isa<clang::TranslationUnitDecl>(declaration) && is_librarys(*declaration)))
      return true;
    const llvm::SaveAndRestore around(owner_, is_instantiated_apart(*declaration) ? declaration : owner_);
    return clang::DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitCUDAKernelCallExpr(clang::CUDAKernelCallExpr* /*launch*/) override { return note({}, true); }

  bool VisitDeclRefExpr(clang::DeclRefExpr* name) override {
    return !llvm::isa<clang::FunctionDecl>(name->getDecl()) ||
           note(name->getDecl()->getDeclName(), is_kernel(*name->getDecl()));
  }

  bool VisitOverloadExpr(clang::OverloadExpr* name) override {
    return note(name->getName(), llvm::any_of(name->decls(), stands_for_kernel));
  }

  /// Those that name a kernel, or a function among these. It goes by the names alone.
  llvm::ArrayRef<const clang::Decl*> leading_to_kernels() {
    for (std::size_t i = 0; i < leading_.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows meanwhile
      if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(leading_[i]))
        leading_.insert_range(namers_[function->getDeclName()]);
    }
    return leading_.getArrayRef();
  }

 private:
  /// A local variable, and a lambda that is no template itself, are instantiated with the function around them.
  static bool is_instantiated_apart(const clang::Decl& declaration) {
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
    if (function == nullptr) return declaration.getParentFunctionOrMethod() == nullptr;
    return !clang::isLambdaCallOperator(function) || function->getDescribedFunctionTemplate() != nullptr;
  }

  bool note(clang::DeclarationName name, bool is_of_kernel) {
    if (owner_ == nullptr || !owner_->isTemplated()) return true;
    if (is_of_kernel) leading_.insert(owner_);
    namers_[name].push_back(owner_);
    return true;
  }

  const clang::Decl* owner_ = nullptr;
  llvm::SetVector<const clang::Decl*> leading_;
  llvm::DenseMap<clang::DeclarationName, std::vector<const clang::Decl*>> namers_;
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

bool library_may_reach_kernel(clang::ASTContext& ast, const PreprocessorRecord& record) {
  TemplateWalker walker;
  walker.TraverseAST(ast);
  std::vector<const clang::IdentifierInfo*> names;
  for (const clang::Decl* leading : walker.leading_to_kernels()) {
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(leading);
    const clang::IdentifierInfo* name = function != nullptr ? function->getIdentifier() : nullptr;
    if (name == nullptr || llvm::isa<clang::CXXMethodDecl>(function) || record.may_be_in_prelude(*name)) return true;
    names.push_back(name);
  }
  return llvm::any_of(record.uses_of(names),
                      [&](const auto& use) { return ast.getSourceManager().isInSystemHeader(use.second); });
}

}  // namespace lds
