#include "analyzer/frontend/arrays/inactive_code.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include "analyzer/frontend/arrays/array_text.h"
#include "analyzer/project/source_file.h"

namespace lds {
namespace {

/// The array's name, and those of the macros that lead to it.
llvm::StringSet<> names_for(llvm::StringRef array, std::vector<MacroDefinition> macros) {
  llvm::erase_if(macros, [&](const MacroDefinition& macro) {
    return macro.body.starts_with('(') && mentions(macro.body.split(')').first, array);
  });
  llvm::StringSet<> names{array};
  for (std::size_t known = 0; known != names.size();) {
    known = names.size();
    for (const auto& [name, body] : macros) {
      if (llvm::any_of(names.keys(), [&](llvm::StringRef other) { return mentions(body, other); })) names.insert(name);
    }
  }
  return names;
}

bool selects_member(const RawToken& token) { return token.text == "." || token.text == "->"; }

void add_references(const clang::Stmt* statement, const clang::SourceManager& sources,
                    std::set<clang::SourceLocation>& found) {
  if (statement == nullptr) return;
  if (const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(statement)) {
    found.insert(sources.getFileLoc(reference->getLocation()));
    found.insert(sources.getFileLoc(reference->getDecl()->getLocation()));
  }
  for (const clang::Stmt* child : statement->children()) add_references(child, sources, found);
}

}  // namespace

std::vector<MacroDefinition> users_macros(const clang::SourceManager& sources) {
  std::vector<MacroDefinition> macros;
  for (const llvm::StringRef text : users_texts(sources)) llvm::append_range(macros, macros_defined_in(text));
  return macros;
}

Namings tokens_naming(const clang::VarDecl& array, const std::vector<MacroDefinition>& macros) {
  const clang::SourceRange scope = scope_in_file(array);
  const std::vector<RawToken> tokens = tokens_between(array, scope.getBegin(), scope.getEnd());
  const llvm::StringSet<> names = names_for(array.getName(), macros);
  Namings found;
  unsigned definition_ends = 0;  // A macro counts where it is used.
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    const PhysicalLocation position = physical_location_beside(array, tokens[i].location).value();
    if (tokens[i - 1].text == "#" && llvm::is_contained({"define", "undef"}, tokens[i].text)) {
      definition_ends = position.first;
      for (auto [line, rest] = llvm::StringRef(tokens[i].text.begin()).split('\n'); line.rtrim('\r').ends_with('\\');
           std::tie(line, rest) = rest.split('\n'))
        ++definition_ends;
    }
    if (position.first <= definition_ends || !names.contains(tokens[i].text) || selects_member(tokens[i - 1])) continue;
    found.positions.insert(position);
    if (std::ranges::count(macros, tokens[i].text, &MacroDefinition::name) > 1) found.ambiguous_macro = tokens[i].text;
  }
  return found;
}

bool has_uncompiled_use(const clang::VarDecl& variable) {
  const clang::SourceManager& sources = variable.getASTContext().getSourceManager();
  const auto* function = llvm::dyn_cast<clang::FunctionDecl>(variable.getDeclContext());
  const clang::Stmt* body = function != nullptr ? function->getBody() : nullptr;
  if (body == nullptr || variable.getIdentifier() == nullptr || sources.isInSystemHeader(variable.getLocation()))
    return false;
  const std::vector<RawToken> tokens = tokens_between(variable, sources.getExpansionLoc(body->getBeginLoc()),
                                                      sources.getExpansionLoc(body->getEndLoc()));
  std::set<clang::SourceLocation> compiled = {sources.getFileLoc(variable.getLocation())};
  add_references(body, sources, compiled);
  bool may_be_hidden = false;
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    const llvm::StringRef before = tokens[i - 1].text;
    may_be_hidden |=
        (before == "#" && tokens[i].text.starts_with("if")) || (before == "if" && tokens[i].text == "constexpr");
    if (may_be_hidden && tokens[i].text == variable.getName() && !selects_member(tokens[i - 1]) &&
        !compiled.contains(tokens[i].location))
      return true;
  }
  return false;
}

}  // namespace lds
