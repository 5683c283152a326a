#include "analyzer/frontend/clang/written_variables.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/Expr.h>

namespace lds {
namespace {

/// The variable or pointer that an element or a field belongs to.
const clang::Expr* whole_of(const clang::Expr* part) {
  part = part->IgnoreParenImpCasts();
  if (const auto* element = llvm::dyn_cast<clang::ArraySubscriptExpr>(part)) return whole_of(element->getBase());
  if (const auto* field = llvm::dyn_cast<clang::MemberExpr>(part)) return whole_of(field->getBase());
  return part;
}

/// Stops at the first mention that is no read. A read is visited before the name within it.
class WriteFinder : public clang::DynamicRecursiveASTVisitor {
 public:
  explicit WriteFinder(const clang::VarDecl& variable) : variable_(variable.getCanonicalDecl()) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(clang::Decl* declaration) override {
    const bool is_pattern = llvm::isa_and_present<clang::FunctionDecl>(declaration) && declaration->isTemplated();
    return is_pattern || clang::DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitImplicitCastExpr(clang::ImplicitCastExpr* cast) override {
    if (cast->getCastKind() == clang::CK_LValueToRValue && names_variable(whole_of(cast)))
      reads_.insert(whole_of(cast));
    return true;
  }

  bool VisitDeclRefExpr(clang::DeclRefExpr* name) override {
    return !names_variable(name) || reads_.contains(name) || name->isNonOdrUse() != clang::NOUR_None;
  }

 private:
  bool names_variable(const clang::Expr* expression) const {
    const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(expression);
    return name != nullptr && name->getDecl()->getCanonicalDecl() == variable_;
  }

  const clang::VarDecl* variable_;
  llvm::DenseSet<const clang::Expr*> reads_;
};

}  // namespace

bool may_be_written(const clang::VarDecl& variable) {
  return !WriteFinder(variable).TraverseAST(variable.getASTContext());
}

}  // namespace lds
