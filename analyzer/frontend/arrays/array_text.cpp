#include "analyzer/frontend/arrays/array_text.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

#include "analyzer/frontend/arrays/index_effects.h"
#include "analyzer/frontend/clang/reachable_code.h"
#include "analyzer/frontend/clang/source_locations.h"
#include "analyzer/project/source_file.h"

namespace lds {
namespace {

const clang::SourceManager& sources_of(const clang::VarDecl& array) { return array.getASTContext().getSourceManager(); }

/// Where it is written, if that is in the file itself or in a macro's argument.
clang::SourceLocation written(const clang::SourceManager& sources, clang::SourceLocation location) {
  return sources.getFileLoc(location) == sources.getSpellingLoc(location) ? sources.getFileLoc(location)
                                                                          : clang::SourceLocation();
}

std::optional<SourceSpan> span_of(const clang::VarDecl& array, clang::SourceLocation first, const RawToken& last) {
  const std::optional<PhysicalLocation> start = physical_location_beside(array, first);
  if (!start) return std::nullopt;
  return SourceSpan{*start, {sources_of(array).getCharacterData(first), last.text.end()}};
}

/// Whether some build may define one of its macros as several tokens with no brackets around them.
bool has_loose_macro(const clang::Expr& expression, const UserText& text) {
  const auto is_loose = [](const Macro& macro) {
    return macro.body.size() > 1 && (macro.body.front().text != "(" || macro.body.back().text != ")");
  };
  return text.may_expand_to(text.tokens_in(expression.getSourceRange()), [&](const TextToken& token) {
    return llvm::any_of(text.definitions_of(token.text),
                        [&](const Macro& macro) { return !macro.name->is_active && is_loose(macro); });
  });
}

clang::ArrayTypeLoc last_brackets(const clang::VarDecl& array) {
  clang::ArrayTypeLoc last;
  for (clang::TypeLoc part = array.getTypeSourceInfo()->getTypeLoc(); !part.isNull(); part = part.getNextTypeLoc()) {
    if (const auto brackets = part.getAs<clang::ArrayTypeLoc>()) last = brackets;
    if (part.getAs<clang::PointerTypeLoc>()) break;
  }
  // More extents may hide in an alias, or in a template's argument.
  return last && !last.getElementLoc().getType()->isArrayType() ? last : clang::ArrayTypeLoc();
}

const clang::BinaryOperator* sum_in(clang::ArrayTypeLoc brackets) {
  const clang::Expr* size = brackets ? brackets.getSizeExpr() : nullptr;
  const auto* sum = size != nullptr ? llvm::dyn_cast<clang::BinaryOperator>(size->IgnoreImplicit()) : nullptr;
  return sum != nullptr && sum->getOpcode() == clang::BO_Add && sum->getOperatorLoc().isFileID() ? sum : nullptr;
}

/// The declaration's statement and the block that it stands in.
std::pair<const clang::DeclStmt*, const clang::CompoundStmt*> scope_of(const clang::VarDecl& array) {
  std::pair<const clang::DeclStmt*, const clang::CompoundStmt*> scope;
  const auto* function = llvm::dyn_cast<clang::FunctionDecl>(array.getLexicalDeclContext());
  for_each_statement(function != nullptr ? function->getBody() : nullptr, [&](const clang::Stmt& statement) {
    const auto* block = llvm::dyn_cast<clang::CompoundStmt>(&statement);
    for (const clang::Stmt* child : statement.children()) {
      const auto* declarations = block != nullptr ? llvm::dyn_cast<clang::DeclStmt>(child) : nullptr;
      if (declarations != nullptr && llvm::is_contained(declarations->decls(), &array)) scope = {declarations, block};
    }
  });
  return scope;
}

}  // namespace

Precedence precedence_of(const clang::Expr& expression, const UserText& text) {
  const clang::Expr* top = expression.IgnoreImplicit();
  const bool has_brackets = llvm::isa<clang::ParenExpr>(top) && top->getBeginLoc().isFileID();
  if (!has_brackets && has_loose_macro(expression, text)) return Precedence::looser;
  if (const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(top))
    return binary->isAdditiveOp() || binary->isMultiplicativeOp() ? Precedence::sum : Precedence::looser;
  const auto* overloaded = llvm::dyn_cast<clang::CXXOperatorCallExpr>(top);
  return llvm::isa<clang::AbstractConditionalOperator>(top) || (overloaded != nullptr && overloaded->isInfixBinaryOp())
             ? Precedence::looser
             : Precedence::operand;
}

std::vector<RawToken> tokens_between(const clang::VarDecl& array, clang::SourceLocation first,
                                     clang::SourceLocation last) {
  const clang::SourceManager& sources = sources_of(array);
  if (first.isInvalid() || last.isInvalid() || !sources.isWrittenInSameFile(first, last)) return {};
  return raw_tokens(sources, array.getASTContext().getLangOpts(), first,
                    [&](const RawToken& token) { return last < token.location; });
}

std::optional<PhysicalLocation> physical_location_beside(const clang::VarDecl& array, clang::SourceLocation location) {
  const clang::SourceManager& sources = sources_of(array);
  if (location.isInvalid() || sources.getFileID(location) != sources.getFileID(sources.getFileLoc(array.getLocation())))
    return std::nullopt;
  return physical_location_of(sources, location);
}

PhysicalLocation physical_location_of(const clang::SourceManager& sources, clang::SourceLocation location) {
  const unsigned line = sources.getSpellingLineNumber(location);
  const bool follows_mark = line == 1 && sources.getBufferData(sources.getFileID(location)).starts_with(kByteOrderMark);
  return {line, sources.getSpellingColumnNumber(location) - (follows_mark ? kByteOrderMark.size() : 0)};
}

const clang::BinaryOperator* sum_in_extent(const clang::VarDecl& array) { return sum_in(last_brackets(array)); }

std::optional<Extent> extent_of(const clang::VarDecl& array, const UserText& text) {
  const clang::ArrayTypeLoc brackets = last_brackets(array);
  if (!brackets || brackets.getSizeExpr() == nullptr || !brackets.getLBracketLoc().isFileID() ||
      !brackets.getRBracketLoc().isFileID())
    return std::nullopt;
  const std::vector<RawToken> all = tokens_between(array, brackets.getLBracketLoc(), brackets.getRBracketLoc());
  if (all.size() < 3) return std::nullopt;
  const llvm::ArrayRef<RawToken> tokens = llvm::ArrayRef(all).drop_front().drop_back();
  const std::optional<SourceSpan> span = span_of(array, tokens.front().location, tokens.back());
  if (!span) return std::nullopt;
  Extent extent{*span, precedence_of(*brackets.getSizeExpr(), text), llvm::none_of(tokens, [](const RawToken& token) {
                  return llvm::isAlpha(token.text.front()) || token.text.front() == '_';
                })};
  const clang::BinaryOperator* sum = sum_in(brackets);
  for (std::size_t i = 1; i < tokens.size() && sum != nullptr; ++i) {
    if (tokens[i].location == sum->getOperatorLoc())
      extent.first_addend_end = tokens[i - 1].text.end() - tokens[0].text.begin();
  }
  return extent;
}

std::optional<SourceSpan> statement_of(const clang::VarDecl& array) {
  const clang::DeclStmt* statement = scope_of(array).first;
  if (statement == nullptr || !statement->getEndLoc().isFileID()) return std::nullopt;
  const clang::SourceLocation first = sources_of(array).getExpansionLoc(statement->getBeginLoc());
  const std::vector<RawToken> tokens = tokens_between(array, first, statement->getEndLoc());
  return !tokens.empty() && tokens.back().text == ";" ? span_of(array, first, tokens.back()) : std::nullopt;
}

std::optional<Subscript> subscript_of(const clang::VarDecl& array, const clang::Expr& name,
                                      llvm::ArrayRef<const clang::ArraySubscriptExpr*> steps, const UserText& text) {
  const clang::SourceManager& sources = sources_of(array);
  const clang::SourceLocation first = written(sources, name.getExprLoc());
  const std::vector<RawToken> all = tokens_between(array, first, written(sources, steps.back()->getRBracketLoc()));
  const std::optional<SourceSpan> span = all.empty() ? std::nullopt : span_of(array, first, all.back());
  if (!span || all.front().text != array.getName()) return std::nullopt;

  Subscript subscript{*span};
  llvm::ArrayRef<RawToken> rest = llvm::ArrayRef(all).drop_front();
  for (const clang::ArraySubscriptExpr* step : steps) {
    const auto inside = rest.take_until(
        [&](const RawToken& token) { return token.location == written(sources, step->getRBracketLoc()); });
    if (inside.size() < 2 || inside.size() == rest.size() || inside.front().text != "[") return std::nullopt;
    const Effect effect = effect_of(*step->getIdx());
    const llvm::StringRef index(inside[1].text.begin(), inside.back().text.end() - inside[1].text.begin());
    const auto begin = static_cast<std::size_t>(index.begin() - all.front().text.begin());
    subscript.indices.push_back(
        {begin, begin + index.size(), precedence_of(*step->getIdx(), text), effect != Effect::changes_something,
         effect == Effect::none && index.find_first_of("\r\n") == llvm::StringRef::npos && !index.contains("/*")});
    rest = rest.drop_front(inside.size() + 1);
  }
  return subscript;
}

std::optional<SourceSpan> start_of_first(llvm::ArrayRef<const clang::FunctionDecl*> functions, const UserText& text) {
  const TextToken* first = nullptr;
  for (const clang::FunctionDecl* function : functions) {
    const auto has_all = [&](const clang::DeclContext* scope) {
      return scope->getRedeclContext()->isFileContext() &&
             llvm::all_of(functions, [&](const auto* each) { return scope->getRedeclContext()->Encloses(each); });
    };
    const clang::Decl* outermost = function;
    while (!has_all(outermost->getLexicalDeclContext()))
      outermost = llvm::cast<clang::Decl>(outermost->getLexicalDeclContext());
    const TextTokens name = text.tokens_in(outermost->getLocation());
    if (name.empty() || (first != nullptr && !is_among(*first, text.file_at(name.front().location))))
      return std::nullopt;
    if (first == nullptr || &name.front() < first) first = &name.front();
  }
  if (first == nullptr) return std::nullopt;
  while (!first->previous().in_directive && !llvm::is_contained({"", ";", "{", "}"}, first->previous().text))
    first = &first->previous();
  return SourceSpan{physical_location_of(functions.front()->getASTContext().getSourceManager(), first->location),
                    first->text.str()};
}

TextTokens scope_in_file(const clang::VarDecl& array, const UserText& text) {
  const clang::CompoundStmt* block = scope_of(array).second;
  return block != nullptr ? text.tokens_in(block->getSourceRange()) : text.file_at(array.getLocation());
}

}  // namespace lds
