#include "analyzer/frontend/arrays/index_effects.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>

#include <algorithm>

#include "analyzer/frontend/clang/reachable_code.h"

namespace lds {
namespace {

constexpr int kDeepestCalls = 12;

Effect effect_of(const clang::Stmt* root, int depth);

/// A callee may do as it likes with variables of its own.
bool is_own_variable(const clang::Expr* target) {
  const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(target->IgnoreParens());
  const auto* variable = reference != nullptr ? llvm::dyn_cast<clang::VarDecl>(reference->getDecl()) : nullptr;
  return variable != nullptr && variable->hasLocalStorage() && !variable->getType()->isReferenceType() &&
         !reference->refersToEnclosingVariableOrCapture();
}

Effect effect_of_calling(const clang::FunctionDecl* callee, int depth) {
  if (callee == nullptr || depth == kDeepestCalls) return Effect::changes_something;
  if (callee->hasAttr<clang::ConstAttr>() || (callee->isTrivial() && llvm::isa<clang::CXXConstructorDecl>(callee)))
    return Effect::none;
  if (!callee->hasBody() || callee->isDefaulted()) return Effect::changes_something;
  Effect effect = effect_of(callee->getBody(), depth + 1);
  if (const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(callee->getDefinition())) {
    for (const clang::CXXCtorInitializer* initialiser : constructor->inits())
      effect = std::max(effect, effect_of(initialiser->getInit(), depth + 1));
  }
  return effect;
}

Effect own_effect(const clang::Stmt& statement, int depth) {
  const auto changes = [&](const clang::Expr* target) {
    return depth > 0 && is_own_variable(target) ? Effect::none : Effect::changes_something;
  };
  if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&statement))
    return effect_of_calling(call->getDirectCallee(), depth);
  if (const auto* construction = llvm::dyn_cast<clang::CXXConstructExpr>(&statement))
    return effect_of_calling(construction->getConstructor(), depth);
  if (const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&statement))
    return binary->isAssignmentOp() || binary->isCommaOp() ? changes(binary->getLHS()) : Effect::none;
  if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&statement)) {
    if (unary->isIncrementDecrementOp()) return changes(unary->getSubExpr());
    return unary->getOpcode() == clang::UO_Deref ? Effect::reads_memory : Effect::none;
  }
  if (llvm::isa<clang::AsmStmt, clang::AtomicExpr, clang::CXXNewExpr, clang::CXXDeleteExpr, clang::CXXDefaultArgExpr,
                clang::CXXBindTemporaryExpr>(statement))
    return Effect::changes_something;
  const auto* expression = llvm::dyn_cast<clang::Expr>(&statement);
  if (expression != nullptr && !expression->getType().isNull() && expression->getType().isVolatileQualified())
    return Effect::reads_memory;
  const auto* member = llvm::dyn_cast<clang::MemberExpr>(&statement);
  const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(&statement);
  const bool reads =
      llvm::isa<clang::ArraySubscriptExpr>(statement) ||
      (member != nullptr && member->isArrow() && !llvm::isa<clang::CXXThisExpr>(member->getBase()->IgnoreImpCasts())) ||
      (reference != nullptr && reference->getDecl()->hasAttr<clang::CUDASharedAttr>());
  return reads ? Effect::reads_memory : Effect::none;
}

Effect effect_of(const clang::Stmt* root, int depth) {
  Effect effect = Effect::none;
  for_each_statement(root, [&](const clang::Stmt& statement) {
    if (effect != Effect::changes_something) effect = std::max(effect, own_effect(statement, depth));
  });
  return effect;
}

}  // namespace

Effect effect_of(const clang::Expr& expression) { return effect_of(&expression, 0); }

}  // namespace lds
