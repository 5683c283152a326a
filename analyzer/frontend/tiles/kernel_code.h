#pragma once

#include <optional>
#include <set>
#include <vector>

#include "analyzer/core/tile_map.h"
#include "analyzer/frontend/clang/reachable_code.h"

namespace lds {

class ParsedFile;
struct TextToken;

/// None unless the whole of it is written in one place of the user's files, and not in a macro's body.
std::optional<Phrase> phrase_in(const ParsedFile& parsed, clang::SourceRange range);

/// Whether a token is the name in one of the user's declarations.
bool is_declared_at(const ParsedFile& parsed, const TextToken& token);

/// Tells which kernels compile each function of the user's, in any of its instances.
class FunctionUsers {
 public:
  FunctionUsers(const ParsedFile& parsed, ReachableCode& code);

  /// Those of the innermost such function that has this place, and any other code that may call it. It is empty if
  /// there is no such function.
  Reach reach_of(clang::SourceLocation place) const;

  /// Those that a launch or an explicit instance names there.
  Reach kernels_named_at(clang::SourceLocation place) const;

 private:
  struct Users {
    const clang::FunctionDecl* function = nullptr;  ///< One of its instances.
    std::vector<const clang::FunctionDecl*> kernels;
    mutable std::optional<Reach> reach;  ///< Once it has been asked for.
  };

  const Users* users_at(clang::SourceLocation place) const;
  std::optional<Location> other_caller_of(const Users& users, std::set<const Users*>& seen) const;

  const ParsedFile& parsed_;
  const ReachableCode& code_;
  /// By where the function starts and ends.
  std::map<std::pair<clang::SourceLocation, clang::SourceLocation>, Users> users_;
};

/// The user's own code that one launch of a kernel runs. Libraries are left out.
class KernelCode {
 public:
  using Mention = ReachableCode::Mention;

  /// `code` must have the launchers too.
  KernelCode(const ParsedFile& parsed, ReachableCode& code, const clang::FunctionDecl& kernel,
             const std::optional<Location>& launched_at);

  const ParsedFile& parsed() const { return parsed_; }
  const clang::FunctionDecl& kernel() const { return kernel_; }
  const llvm::SetVector<const clang::FunctionDecl*>& functions() const { return functions_; }

  /// The definition of the function that a statement calls, if that is one of them.
  const clang::FunctionDecl* own_callee_of(const clang::Stmt& statement) const;

  const clang::Stmt* parent_of(const Mention& mention) const { return code_.parent_of(mention); }

  /// What takes a name's value or its address, past any casts.
  const clang::Stmt* user_of(const Mention& name) const;

  /// The call that a name is the callee or an argument of. Null if it is used in another way.
  const clang::CallExpr* call_with(const Mention& name) const;

  /// For the kernel, the one of this launch comes first.
  std::vector<Mention> mentions_of(const clang::ValueDecl& declaration) const;

  /// The calls of a function, or the launches of the kernel. The one of this launch comes first.
  std::vector<Mention> calls_of(const clang::FunctionDecl& function) const;

  /// All that is assigned to a variable, added to it, or passed for it. Only this launch counts for the kernel's own.
  std::vector<Mention> values_of(const clang::VarDecl& variable) const;

  /// What a function returns.
  static std::vector<Mention> results_of(const clang::FunctionDecl& function);

  std::optional<Phrase> phrase_of(clang::SourceRange range) const { return phrase_in(parsed_, range); }
  std::optional<Phrase> phrase_of(const clang::Expr& expression) const;

  std::int64_t size_of(clang::QualType type) const;

 private:
  const clang::Expr* argument_of(const clang::Expr& call, const clang::ParmVarDecl& parameter) const;

  const ParsedFile& parsed_;
  const ReachableCode& code_;
  const clang::FunctionDecl& kernel_;
  llvm::SetVector<const clang::FunctionDecl*> functions_;
  std::vector<Mention> kernel_mentions_;
};

/// The variable that an expression only names, or null.
const clang::VarDecl* variable_named_by(const clang::Expr& expression);

/// What a launch gives for the size of the dynamic shared memory. Null if it gives none, or if it is no launch.
const clang::Expr* shared_bytes_given_by(const clang::Expr& launch);

}  // namespace lds
