#include "analyzer/frontend/clang/reachable_code.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>

namespace lds {
namespace {

const clang::ValueDecl* named_by(const clang::Stmt& statement) {
  if (const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(&statement)) return reference->getDecl();
  if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(&statement)) return member->getMemberDecl();
  const auto* construction = llvm::dyn_cast<clang::CXXConstructExpr>(&statement);
  return construction != nullptr ? construction->getConstructor() : nullptr;
}

/// In a lambda, `this` is that of the method around it.
const clang::Decl* owner_of_this(const clang::FunctionDecl& function) {
  const clang::DeclContext* owner = &function;
  while (clang::isLambdaCallOperator(owner)) owner = owner->getParent()->getParent();
  return llvm::cast<clang::Decl>(owner)->getCanonicalDecl();
}

}  // namespace

const clang::FunctionDecl* function_called_by(const clang::Stmt& statement) {
  if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&statement)) return call->getDirectCallee();
  if (const auto* inherited = llvm::dyn_cast<clang::CXXInheritedCtorInitExpr>(&statement))
    return inherited->getConstructor();
  const auto* construction = llvm::dyn_cast<clang::CXXConstructExpr>(&statement);
  return construction != nullptr ? construction->getConstructor() : nullptr;
}

const clang::Expr* argument_for(const clang::Stmt& statement, const clang::ValueDecl& given) {
  const auto* parameter = llvm::dyn_cast<clang::ParmVarDecl>(&given);
  if (const auto* construction = llvm::dyn_cast<clang::CXXConstructExpr>(&statement))
    return parameter != nullptr ? construction->getArg(parameter->getFunctionScopeIndex()) : nullptr;
  const auto& call = llvm::cast<clang::CallExpr>(statement);
  const bool object_is_first =
      llvm::isa<clang::CXXOperatorCallExpr>(call) && llvm::isa<clang::CXXMethodDecl>(call.getDirectCallee());
  if (parameter == nullptr) return object_is_first ? call.getArg(0) : call.getCallee();
  const auto parameters = llvm::cast<clang::FunctionDecl>(parameter->getDeclContext())->parameters();
  const unsigned index = (llvm::find(parameters, parameter) - parameters.begin()) + (object_is_first ? 1 : 0);
  return index < call.getNumArgs() ? call.getArg(index) : nullptr;
}

void for_each_statement(const clang::Stmt* root, llvm::function_ref<void(const clang::Stmt&)> visit) {
  if (root == nullptr) return;
  visit(*root);
  const auto* lambda = llvm::dyn_cast<clang::LambdaExpr>(root);
  for (const clang::Stmt* child : root->children()) {
    if (lambda == nullptr || child != lambda->getBody()) for_each_statement(child, visit);
  }
}

const ReachableCode::Function& ReachableCode::read(const clang::FunctionDecl& function) {
  const auto [entry, is_new] = functions_.try_emplace(&function);
  Function& found = entry->second;
  if (!is_new) return found;
  in_order_.push_back(&function);
  const auto note = [&](const clang::Stmt& statement) {
    if (const auto* self = llvm::dyn_cast<clang::CXXThisExpr>(&statement))
      mentions_[{owner_of_this(function), 1}].push_back({self, &function});
    const clang::ValueDecl* named = named_by(statement);
    if (named == nullptr) return;
    mentions_[{named->getCanonicalDecl(), 0}].push_back({llvm::cast<clang::Expr>(&statement), &function});
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(named);
    if (variable != nullptr && variable->hasAttr<clang::CUDASharedAttr>()) found.shared.push_back(variable);
    if (const clang::FunctionDecl* callee = named->getAsFunction(); callee != nullptr && callee->hasBody())
      found.callees.push_back(callee->getDefinition());
  };
  for_each_statement(function.getBody(), note);
  if (const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&function)) {
    for (const clang::CXXCtorInitializer* initialiser : constructor->inits())
      for_each_statement(initialiser->getInit(), note);
  }
  return found;
}

llvm::SetVector<const clang::FunctionDecl*> ReachableCode::reached_from(const clang::FunctionDecl& root) {
  llvm::SetVector<const clang::FunctionDecl*> reached;
  reached.insert(&root);
  // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile
  for (std::size_t i = 0; i < reached.size(); ++i) reached.insert_range(read(*reached[i]).callees);
  return reached;
}

llvm::SetVector<const clang::VarDecl*> ReachableCode::add(const clang::FunctionDecl& root) {
  llvm::SetVector<const clang::VarDecl*> shared;
  for (const clang::FunctionDecl* function : reached_from(root)) shared.insert_range(read(*function).shared);
  return shared;
}

const std::vector<ReachableCode::Mention>& ReachableCode::mentions_of(const clang::ValueDecl& declaration,
                                                                      bool of_this) const {
  static const std::vector<Mention> kNone;
  const auto found = mentions_.find({declaration.getCanonicalDecl(), of_this ? 1 : 0});
  return found != mentions_.end() ? found->second : kNone;
}

const clang::Stmt* ReachableCode::parent_of(const clang::Stmt& statement, const clang::FunctionDecl& function) const {
  std::unique_ptr<clang::ParentMap>& parents = functions_.find(&function)->second.parents;
  if (!parents) parents = std::make_unique<clang::ParentMap>(function.getBody());
  return parents->getParent(&statement);
}

}  // namespace lds
