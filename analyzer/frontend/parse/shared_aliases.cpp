#include "analyzer/frontend/parse/shared_aliases.h"

#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/SmallPtrSet.h>

namespace lds {
namespace {

class AliasFinder {
 public:
  AliasFinder(const ReachableCode& code, llvm::SetVector<const clang::ValueDecl*>& variables)
      : code_(code), variables_(variables) {}

  /// Follows an expression outwards for as long as it is an address or an object.
  void follow(ReachableCode::Mention at) {
    for (const clang::Stmt* parent = code_.parent_of(at); parent != nullptr; parent = code_.parent_of(at)) {
      add_fields(at.expression->getType());
      hand_over(at, *parent);
      const auto* outer = llvm::dyn_cast<clang::Expr>(parent);
      if (outer == nullptr || (outer->isPRValue() && outer->getType()->isArithmeticType())) return;
      at.expression = outer;
    }
  }

 private:
  void add(const clang::Decl* declaration) {
    const auto* variable = llvm::dyn_cast_if_present<clang::VarDecl>(declaration);
    if (variable != nullptr && !variable->getType()->isArithmeticType()) variables_.insert(variable);
  }

  void add_fields(clang::QualType type) {
    const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
    if (record == nullptr || !record->hasDefinition() || record->isLambda()) return;
    for (const clang::FieldDecl* field : record->fields()) {
      if (!field->getType()->isArithmeticType()) variables_.insert(field);
    }
  }

  void hand_over(const ReachableCode::Mention& value, const clang::Stmt& user) {
    if (const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(&user)) {
      for (const clang::Decl* declaration : declarations->decls()) {
        if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
            variable && variable->getInit() == value.expression)
          add(variable);
      }
    } else if (const auto* assignment = llvm::dyn_cast<clang::BinaryOperator>(&user);
               assignment && assignment->isAssignmentOp()) {
      if (assignment->getRHS() == value.expression && assignment->getType()->isPointerType())
        add(assignment->getLHS()->getReferencedDeclOfCallee());
    } else if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&user);
               call && call->getDirectCallee() && call->getDirectCallee()->hasBody()) {
      const auto parameters = call->getDirectCallee()->getDefinition()->parameters();
      // An operator that is a method has its object among the arguments.
      for (const auto& [argument, parameter] : llvm::zip(llvm::reverse(call->arguments()), llvm::reverse(parameters))) {
        if (argument == value.expression) add(parameter);
      }
    } else if (llvm::isa<clang::ReturnStmt>(user) && returning_.insert(value.function).second) {
      for (const ReachableCode::Mention& callee : code_.mentions_of(*value.function)) follow(callee);
    }
  }

  const ReachableCode& code_;
  llvm::SetVector<const clang::ValueDecl*>& variables_;
  llvm::SmallPtrSet<const clang::FunctionDecl*, 8> returning_;
};

}  // namespace

void add_aliases(const ReachableCode& code, llvm::SetVector<const clang::ValueDecl*>& variables) {
  AliasFinder finder(code, variables);
  for (std::size_t i = 0; i < variables.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows meanwhile
    for (const ReachableCode::Mention& mention : code.mentions_of(*variables[i])) finder.follow(mention);
  }
}

}  // namespace lds
