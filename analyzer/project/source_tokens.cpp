#include "analyzer/project/source_tokens.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/DependencyDirectivesScanner.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace lds {
namespace {

namespace scan = clang::dependency_directives_scan;

/// Calls `take` with the tokens of each directive of one kind, without the `#` and the keyword, if any are left.
void for_each_directive(llvm::StringRef text, scan::DirectiveKind kind,
                        llvm::function_ref<void(llvm::ArrayRef<scan::Token>)> take) {
  llvm::SmallVector<scan::Token> tokens;
  llvm::SmallVector<scan::Directive> directives;
  // The scan fails only at a malformed import of a module, and the directives before that still stand.
  clang::scanSourceForDependencyDirectives(text, tokens, directives);
  for (const scan::Directive& directive : directives) {
    if (directive.Kind != kind) continue;
    const auto operands =
        directive.Tokens.drop_front(2).take_until([](const scan::Token& token) { return token.is(clang::tok::eod); });
    if (!operands.empty()) take(operands);
  }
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
  std::vector<IncludeDirective> includes;
  for_each_directive(text, scan::pp_include, [&](llvm::ArrayRef<scan::Token> operands) {
    if (operands[0].isNot(clang::tok::header_name)) return;
    const llvm::StringRef written = text.substr(operands[0].Offset, operands[0].Length);
    includes.push_back({written.drop_front().drop_back(), written.starts_with('"')});
  });
  return includes;
}

}  // namespace lds
