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

/// Whether they start with `#ifndef G` and `#define G`.
bool has_include_guard(llvm::ArrayRef<scan::Directive> directives, llvm::StringRef text) {
  directives = directives.drop_while([](const scan::Directive& each) { return each.Kind == scan::pp_pragma_once; });
  return directives.size() > 2 && directives[0].Kind == scan::pp_ifndef && directives[1].Kind == scan::pp_define &&
         first_operand_of(directives[0], text) == first_operand_of(directives[1], text);
}

}  // namespace

std::vector<SourceToken> tokens_of(llvm::StringRef text) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = 1;
  language.LineComment = language.RawStringLiterals = 1;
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
  int depth = 0;
  int guards = has_include_guard(directives, text) ? 1 : 0;
  for (const scan::Directive& directive : directives) {
    if (llvm::is_contained({scan::pp_if, scan::pp_ifdef, scan::pp_ifndef}, directive.Kind)) ++depth;
    if (depth == 1 && llvm::is_contained({scan::pp_else, scan::pp_elif, scan::pp_endif}, directive.Kind)) guards = 0;
    if (directive.Kind == scan::pp_endif) --depth;
    const llvm::StringRef written = directive.Kind == scan::pp_include ? first_operand_of(directive, text) : "";
    if (!written.empty() && directive.Tokens[2].is(clang::tok::header_name))
      includes.push_back({written.drop_front().drop_back(), written.starts_with('"'), depth > guards});
  }
  return includes;
}

}  // namespace lds
