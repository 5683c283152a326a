#pragma once

#include <clang/AST/ASTContext.h>
#include <llvm/ADT/StringMap.h>

#include <vector>

#include "analyzer/frontend/clang/user_text.h"

namespace lds {

/// What a name in the user's text may stand for. It goes by the spelling alone, so it also serves for code that was not
/// compiled, and it errs on the side of too many.
class NameIndex {
 public:
  NameIndex(clang::ASTContext& ast, const UserText& text);

  /// The user's declarations as they are written. Fields, and the local variables that can change, are left out.
  llvm::ArrayRef<const clang::NamedDecl*> declarations_of(llvm::StringRef name) const;

  /// The tokens of that spelling that some build may read, those in directives included.
  llvm::ArrayRef<const TextToken*> uses_of(llvm::StringRef name) const;

  /// The tokens of that spelling that only another build compiles.
  llvm::ArrayRef<const TextToken*> inactive_uses_of(llvm::StringRef name) const;

  /// The uses of one of the user's macros in the code that this parse has read.
  llvm::ArrayRef<const TextToken*> active_uses_of(llvm::StringRef macro) const;

  /// The `using` of each `using namespace` under a conditional, but for those of `std`.
  llvm::ArrayRef<const TextToken*> using_directives() const { return using_directives_; }

  /// Whether the user's text declares or defines it, in any build.
  bool is_users(llvm::StringRef name) const;

 private:
  const UserText& text_;
  llvm::StringMap<std::vector<const clang::NamedDecl*>> declarations_;
  llvm::StringMap<std::vector<const TextToken*>> all_;
  llvm::StringMap<std::vector<const TextToken*>> inactive_;
  llvm::StringMap<std::vector<const TextToken*>> active_;
  std::vector<const TextToken*> using_directives_;
};

/// Whether a name seems to be declared by this token, as in `void put(` or `const int pitch`.
bool seems_declared(const TextToken& name);

}  // namespace lds
