#pragma once

#include <clang/AST/Decl.h>
#include <clang/AST/ParentMap.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SetVector.h>

#include <clang/AST/Expr.h>
#include <memory>
#include <vector>

namespace lds {

/// Calls `visit` for a statement and all within it, but not for the bodies of lambdas, which are functions of their
/// own.
void for_each_statement(const clang::Stmt* root, llvm::function_ref<void(const clang::Stmt&)> visit);

/// The function that a call or a construction names. Null for anything else.
const clang::FunctionDecl* function_called_by(const clang::Stmt& statement);

/// What a call passes for a parameter of its callee, or for its object. Null if it passes nothing for that.
const clang::Expr* argument_for(const clang::Stmt& statement, const clang::ValueDecl& given);

/// The functions that some kernels or launchers may run, with the places where they name things.
class ReachableCode {
 public:
  struct Mention {
    const clang::Expr* expression = nullptr;
    const clang::FunctionDecl* function = nullptr;
  };

  /// Adds a function and all that it may call. Returns the shared variables that they name.
  llvm::SetVector<const clang::VarDecl*> add(const clang::FunctionDecl& root);

  /// The same, but it returns the functions, `root` first.
  llvm::SetVector<const clang::FunctionDecl*> reached_from(const clang::FunctionDecl& root);

  const std::vector<const clang::FunctionDecl*>& functions() const { return in_order_; }
  bool has(const clang::FunctionDecl& function) const { return functions_.contains(&function); }

  /// Of a function, also as a member; or of `this`, if `declaration` is a method and `of_this` is set.
  const std::vector<Mention>& mentions_of(const clang::ValueDecl& declaration, bool of_this = false) const;

  /// Null for the body itself, and for a member's initialiser.
  const clang::Stmt* parent_of(const clang::Stmt& statement, const clang::FunctionDecl& function) const;
  const clang::Stmt* parent_of(const Mention& mention) const {
    return parent_of(*mention.expression, *mention.function);
  }

 private:
  struct Function {
    std::vector<const clang::FunctionDecl*> callees;
    std::vector<const clang::VarDecl*> shared;
    mutable std::unique_ptr<clang::ParentMap> parents;
  };

  const Function& read(const clang::FunctionDecl& function);

  llvm::DenseMap<const clang::FunctionDecl*, Function> functions_;
  std::vector<const clang::FunctionDecl*> in_order_;
  llvm::DenseMap<std::pair<const clang::Decl*, int>, std::vector<Mention>> mentions_;
};

}  // namespace lds
