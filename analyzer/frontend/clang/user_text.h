#pragma once

// The AST shows one build. This shows the user's files as they are written: every token under every branch of every
// #if, and every #define, each with whether this parse has seen it.

#include <clang/Basic/LangOptions.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringMap.h>

#include <deque>
#include <vector>

namespace lds {

struct Branch;
struct PreprocessorRecord;

struct TextToken {
  llvm::StringRef text;
  clang::SourceLocation location;
  const Branch* branch = nullptr;  ///< The innermost around it. That may be around the #include of its file.
  bool is_active = false;          ///< The preprocessor has not skipped it.
  bool in_directive = false;
  bool starts_line = false;

  /// Each file's tokens lie between two empty ones, so every other token has both neighbours.
  const TextToken& previous() const { return *std::prev(this); }
  const TextToken& next() const { return *std::next(this); }

  bool is_identifier() const;
  bool is_member() const { return previous().text == "." || previous().text == "->"; }

  /// Whether no build compiles it, as under `#if 0`.
  bool is_dead() const;
};

using TextTokens = llvm::ArrayRef<TextToken>;

inline bool is_among(const TextToken& token, TextTokens tokens) {
  return std::less_equal()(tokens.begin(), &token) && std::less()(&token, tokens.end());
}

/// The text from an #if, #elif or #else to the next directive of the same conditional. An #include whose header a macro
/// names is a branch too, with that header in it.
struct Branch {
  TextTokens directive;  ///< From the `#` on.
  TextTokens body;
  const Branch* parent = nullptr;
  const Branch* earlier = nullptr;  ///< The branch before it in the same conditional.
  bool is_taken = false;
  bool is_fixed = false;  ///< All builds decide it alike, as they do an include guard or `#if 0`.

  llvm::StringRef keyword() const { return directive[1].text; }
  TextTokens condition() const { return directive.drop_front(2); }
  const Branch& first() const { return earlier != nullptr ? earlier->first() : *this; }
  bool contains(const TextToken& token) const;

  /// Whether no build has both this and the token, as they are in two branches of one conditional.
  bool excludes(const TextToken& token) const;

  /// Whether this parse has come to it and has skipped it, while another build may take it.
  bool is_alternative() const { return !is_taken && !is_fixed && (parent == nullptr || parent->is_taken); }
};

struct Macro {
  const TextToken* name = nullptr;
  TextTokens parameters;
  TextTokens body;

  bool has_parameter(llvm::StringRef wanted) const;

  /// Whether an argument takes the place of a token of the body.
  bool stands_for_argument(const TextToken& token) const {
    return token.is_identifier() && (has_parameter(token.text) || token.text == "__VA_ARGS__");
  }
};

class UserText {
 public:
  /// A header that only another build includes is read too, if it lies beside its includer or in one of the `folders`.
  /// A file's text ends at `end_mark`, if it has one.
  UserText(clang::SourceManager& sources, const clang::LangOptions& language, const PreprocessorRecord& record,
           std::vector<std::string> folders, llvm::StringRef end_mark);

  const std::vector<TextTokens>& files() const { return files_; }
  const std::deque<Branch>& branches() const { return branches_; }
  llvm::ArrayRef<Macro> definitions_of(llvm::StringRef name) const;

  /// The names in each #undef of a macro.
  llvm::ArrayRef<const TextToken*> undefinitions_of(llvm::StringRef name) const;

  /// The header that a skipped `include` would read. Empty if it was not found, or if it has been met before.
  TextTokens header_behind(const TextToken& keyword) const { return unread_headers_.lookup(&keyword); }

  /// Both ends are included, and a macro is included whole. Empty unless they are in one file of the user's.
  TextTokens tokens_in(clang::SourceRange range) const;

  /// All the tokens of the file that a place is in.
  TextTokens file_at(clang::SourceLocation location) const;

  /// The token that is written at a place in a file, or null.
  const TextToken* token_at(clang::SourceLocation location) const;

  /// Whether `test` holds for one of the tokens, or for one that any definition of a macro among them may put in its
  /// place. Directives and dead code are left out.
  bool may_expand_to(TextTokens tokens, llvm::function_ref<bool(const TextToken&)> test) const;

 private:
  void read_directives(std::vector<TextToken>& tokens, const Branch* around);
  void note_directive(llvm::StringRef keyword, llvm::MutableArrayRef<TextToken> line);
  void add_macro(TextTokens directive);
  void read_skipped_header(TextTokens directive);

  clang::SourceManager& sources_;
  const clang::LangOptions& language_;
  std::vector<std::string> folders_;
  llvm::DenseMap<const clang::SrcMgr::ContentCache*, std::pair<clang::FileID, std::size_t>> numbers_;
  std::deque<std::vector<TextToken>> storage_;
  std::vector<TextTokens> files_;
  std::deque<Branch> branches_;
  llvm::StringMap<std::vector<Macro>> macros_;
  llvm::StringMap<std::vector<const TextToken*>> undefinitions_;
  llvm::DenseMap<const TextToken*, TextTokens> unread_headers_;
};

/// The use of a macro that starts at `name`, with its arguments if brackets follow.
TextTokens invocation_at(const TextToken& name);

}  // namespace lds
