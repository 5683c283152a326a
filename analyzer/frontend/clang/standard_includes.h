#pragma once

// The C++ library takes most of the time that a small file's parse takes, so its headers are precompiled with the
// prelude. That moves them before the user's first line, which must not change what that line means. For example,
//
//     #ifdef ERANGE
//     #define STRIDE 1
//     #endif
//     #include <iostream>
//
// would gain a macro. So one parse reads the headers where they stand, and notes a digest of the user's code up to the
// last of them. A later parse that has them precompiled must come to the same digest, or it is thrown away.
//
// Some effects leave the digest as it is, so the first parse moves no header past their causes. These are a macro of
// the user's that the library reads, most pragmas, `using namespace std`, and the header of another library. It moves
// none at all if a header overloads a function of the user's.

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace clang {
class ASTContext;
class Preprocessor;
class Token;
}  // namespace clang

namespace lds {

/// The headers of the C++ library that take long to read, and that may be included in any order.
inline constexpr auto kHeavyStandardHeaders = std::to_array<std::string_view>(
    {"algorithm",  "array",   "chrono",   "cmath",         "complex",       "deque", "filesystem", "fstream",
     "functional", "iomanip", "iostream", "iterator",      "list",          "map",   "math.h",     "memory",
     "mutex",      "numeric", "queue",    "random",        "regex",         "set",   "sstream",    "stdexcept",
     "string",     "thread",  "tuple",    "unordered_map", "unordered_set", "vector"});

struct StandardIncludes {
  std::set<std::string> headers;  ///< Those of kHeavyStandardHeaders that the user's files include, and that may move.
  std::uint64_t digest = 0;       ///< Of the user's tokens, macros and errors before the last of them.

  bool operator==(const StandardIncludes&) const = default;
};

/// Follows one parse.
class StandardIncludeWatch {
 public:
  /// `moved` is what an earlier parse has found, if those headers are now read with the prelude.
  void start(clang::Preprocessor& preprocessor, StandardIncludes moved);

  /// It must be given each token that reaches the parser.
  void add(const clang::Token& token);

  /// After the parse: the headers that may be moved.
  StandardIncludes movable(const clang::ASTContext& ast) const;

  /// After the parse: whether moving the headers has changed nothing.
  bool has_matched() const { return moved_.headers.empty() || found_ == moved_; }

  /// During the parse: whether it is already certain that they will not match.
  bool has_diverged() const { return has_ended_ && !has_matched(); }

 private:
  class Callbacks;

  void add_word(std::string_view word);
  /// The header that is being read, if there is one, stays where it is too.
  void stop_moving_headers();

  const clang::Preprocessor* preprocessor_ = nullptr;
  StandardIncludes moved_;
  StandardIncludes found_;
  std::optional<StandardIncludes> before_open_header_;  ///< Set while the last one that was found is being read.
  bool has_ended_ = false;
  bool is_in_users_file_ = false;
  std::uint64_t digest_ = 0;
  int open_braces_ = 0;
  bool follows_using_ = false;
  bool follows_using_namespace_ = false;
};

}  // namespace lds
