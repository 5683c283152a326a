#pragma once

// Reads C++ that has not been preprocessed, with Clang's lexer. So a comment is never taken for code, nor a string for
// a comment, and the code under every branch of an #if is seen. Each text must be followed by a NUL, as that of a
// std::string is, and the results point into it.

#include <llvm/ADT/StringRef.h>

#include <vector>

namespace lds {

/// What starts a comment that is meant for lds-lint.
inline constexpr llvm::StringLiteral kCommentMarker = "lds-lint:";

struct SourceToken {
  llvm::StringRef text;
  bool is_comment = false;
  bool starts_line = false;
};

std::vector<SourceToken> tokens_of(llvm::StringRef text);

struct IncludeDirective {
  llvm::StringRef name;
  bool is_quoted = false;
};

/// Those that spell out a name. One whose name comes from a macro is left out.
std::vector<IncludeDirective> includes_in(llvm::StringRef text);

}  // namespace lds
