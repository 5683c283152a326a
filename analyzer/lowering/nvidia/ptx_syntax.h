#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <vector>

namespace lds {

/// One PTX instruction, as views into its text: `@!p ld.shared.v2.u32 {a, b}, [c + 8]`.
struct PtxStatement {
  llvm::StringRef guard;  ///< "!p", or empty.
  llvm::StringRef name;   ///< "ld.shared.v2.u32"
  llvm::StringRef opcode;
  llvm::SmallVector<llvm::StringRef, 4> modifiers;
  llvm::SmallVector<llvm::StringRef, 4> operands;

  /// A state space matches whatever follows its "::".
  bool has(llvm::StringRef modifier) const;

  /// The width of the last type among the modifiers, or of the one `before` places earlier. 0 if there is none.
  unsigned bits(unsigned before = 0) const;
  /// That type's letter: b, u, s, f or p.
  char type_class(unsigned before = 0) const;

  /// N of a modifier such as .v4 or .x2, or 1.
  unsigned count(char letter) const;
};

/// Takes text without comments. Leaves out declarations, labels and the braces of scopes.
std::vector<PtxStatement> parse_ptx(llvm::StringRef text);

/// The registers of "{a, b}", "a|p" or "a".
llvm::SmallVector<llvm::StringRef, 4> ptx_elements(llvm::StringRef operand);

}  // namespace lds
