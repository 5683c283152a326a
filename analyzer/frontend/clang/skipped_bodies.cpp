#include "analyzer/frontend/clang/skipped_bodies.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SetVector.h>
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

/// Adds the names of the functions that a statement may call. Returns whether it names a kernel.
bool list_callees(const clang::Stmt* statement, llvm::DenseSet<clang::DeclarationName>& names) {
  if (statement == nullptr) return false;
  bool names_kernel = llvm::isa<clang::CUDAKernelCallExpr>(statement);
  if (const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(statement)) {
    names_kernel = is_kernel(*reference->getDecl());
    if (llvm::isa<clang::FunctionDecl>(reference->getDecl())) names.insert(reference->getDecl()->getDeclName());
  } else if (const auto* overloads = llvm::dyn_cast<clang::OverloadExpr>(statement)) {
    names_kernel = llvm::any_of(overloads->decls(), stands_for_kernel);
    names.insert(overloads->getName());
  }
  for (const clang::Stmt* part : statement->children()) names_kernel |= list_callees(part, names);
  return names_kernel;
}

/// Finds the templates that name a kernel, and which templates name each function.
class TemplateWalker : public clang::DynamicRecursiveASTVisitor {
 public:
  TemplateWalker() { ShouldVisitImplicitCode = true; }

  bool TraverseDecl(clang::Decl* declaration) override {
    const bool is_passed =
        declaration == nullptr || (!llvm::isa<clang::TranslationUnitDecl>(declaration) && is_librarys(*declaration));
    return is_passed || clang::DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitFunctionDecl(clang::FunctionDecl* function) override {
    // A lambda that is no template itself is instantiated with the function around it.
    if (!function->isDependentContext() ||
        (clang::isLambdaCallOperator(function) && function->getDescribedFunctionTemplate() == nullptr))
      return true;
    llvm::DenseSet<clang::DeclarationName> callees;
    if (list_callees(function->getBody(), callees)) leading_.insert(function);
    for (const clang::DeclarationName name : callees) callers_[name].push_back(function);
    return true;
  }

  /// Those that name a kernel, or one of these. It goes by the names alone.
  llvm::ArrayRef<const clang::FunctionDecl*> leading_to_kernels() {
    for (std::size_t i = 0; i < leading_.size(); ++i)  // NOLINT(modernize-loop-convert): it grows meanwhile
      leading_.insert_range(callers_[leading_[i]->getDeclName()]);
    return leading_.getArrayRef();
  }

 private:
  llvm::SetVector<const clang::FunctionDecl*> leading_;
  llvm::DenseMap<clang::DeclarationName, std::vector<const clang::FunctionDecl*>> callers_;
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
  llvm::DenseSet<const clang::IdentifierInfo*> names;
  for (const clang::FunctionDecl* function : walker.leading_to_kernels()) {
    const clang::IdentifierInfo* name = function->getIdentifier();
    if (llvm::isa<clang::CXXMethodDecl>(function) || name == nullptr || name->isFromAST()) return true;
    names.insert(name);
  }
  return llvm::any_of(record.identifiers, [&](const auto& use) {
    return names.contains(use.first) && ast.getSourceManager().isInSystemHeader(use.second);
  });
}

}  // namespace lds
