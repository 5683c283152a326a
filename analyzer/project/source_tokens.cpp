#include "analyzer/project/source_tokens.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/DependencyDirectivesScanner.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/STLExtras.h>

namespace lds {
namespace {

namespace scan = clang::dependency_directives_scan;

/// What follows the `#` and the keyword. Empty if nothing does.
llvm::StringRef first_operand_of(const scan::Directive& directive, llvm::StringRef text) {
  return directive.Tokens.size() > 2 && directive.Tokens[2].isNot(clang::tok::eod)
             ? text.substr(directive.Tokens[2].Offset, directive.Tokens[2].Length)
             : "";
}

clang::LangOptions cpp_language() {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = 1;
  language.LineComment = language.RawStringLiterals = 1;
  return language;
}

}  // namespace

std::vector<SourceToken> tokens_of(llvm::StringRef text) {
  const clang::LangOptions language = cpp_language();
  clang::Lexer lexer({}, language, text.begin(), text.begin(), text.end());
  lexer.SetCommentRetentionState(true);
  std::vector<SourceToken> tokens;
  clang::Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token)) {
    tokens.push_back({{lexer.getBufferLocation() - token.getLength(), token.getLength()},
                      token.is(clang::tok::comment),
                      token.isAtStartOfLine()});
  }
  return tokens;
}

std::vector<IncludeDirective> includes_in(llvm::StringRef text) {
  llvm::SmallVector<scan::Token> tokens;
  llvm::SmallVector<scan::Directive> directives;
  // The scan fails only at a malformed import of a module, and the directives before that still stand.
  clang::scanSourceForDependencyDirectives(text, tokens, directives);
  std::vector<IncludeDirective> includes;
  for (const scan::Directive& directive : directives) {
    const llvm::StringRef written = directive.Kind == scan::pp_include ? first_operand_of(directive, text) : "";
    if (!written.empty() && directive.Tokens[2].is(clang::tok::header_name))
      includes.push_back({written.drop_front().drop_back(), written.starts_with('"')});
  }
  return includes;
}

}  // namespace lds
