#include "analyzer/frontend/arrays/inactive_code.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <llvm/ADT/StringExtras.h>

#include "analyzer/frontend/arrays/array_text.h"

namespace lds {
namespace {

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

bool is_in_launch_brackets(const TextToken& token) {
  const TextToken* at = &token.previous();
  while (!llvm::is_contained({"", ";", "(", "{", "<<<", ">>>"}, at->text)) at = &at->previous();
  return at->text == "<<<";
}

/// It lists the places where an integer, or a struct of integers, is known to be only read, and takes any other as a
/// change.
bool is_only_read(const TextToken& name, const NameIndex& index) {
  const auto is_arithmetic = [](llvm::StringRef text) {
    return llvm::is_contained(
        {"+", "-", "*", "/", "%", "<<", ">>", "<", ">", "<=", ">=", "==", "!=", "^", "|", "&&", "||"}, text);
  };
  const llvm::StringRef before = name.previous().text;
  const TextToken* last = &name;
  while (last->next().text == "." && last->next().next().is_identifier()) last = &last->next().next();
  const llvm::StringRef after = last->next().text;
  if (after == "(") return false;
  if (is_in_launch_brackets(name) && llvm::is_contained({",", ">>>"}, after)) return true;
  if (llvm::is_contained({"++", "--"}, before) || llvm::is_contained({"++", "--"}, after) ||
      (after.ends_with('=') && !is_arithmetic(after)))
    return false;
  if (before == "&") return name.previous().previous().is_identifier() && !seems_declared(name.previous().previous());
  if (is_arithmetic(before) || is_arithmetic(after) || after == "&" || (before == "[" && after == "]")) return true;
  // A library's function takes an integer by value, while one of the user's may take a reference.
  const TextToken* callee = callee_around(name);
  return llvm::is_contained({"(", ","}, before) && llvm::is_contained({")", ","}, after) && callee != nullptr &&
         !index.is_users(callee->text) && callee->text != "swap" && callee->text != "tie";
}

bool is_allowed(const TextToken& name, AllowedUse allowed, const NameIndex& index) {
  return !seems_declared(name) &&
         (allowed == AllowedUse::any || (allowed == AllowedUse::read && is_only_read(name, index)));
}

bool is_forbidden(const TextToken& token, const llvm::StringMap<AllowedUse>& names, const NameIndex& index) {
  const auto name = names.find(token.text);
  return name != names.end() && !token.is_member() && !is_allowed(token, name->second, index);
}

/// In `, ##__VA_ARGS__` the paste only drops a comma.
bool hides_or_jumps(const TextToken& token) {
  return llvm::is_contained({"goto", "break", "continue", "case"}, token.text) ||
         (token.text == "##" && token.previous().text != ",");
}

}  // namespace

Namings tokens_naming(const clang::VarDecl& array, const UserText& text) {
  const auto names_it = [&](const TextToken& token) { return token.text == array.getName() && !token.is_member(); };
  Namings found;
  for (const TextToken& token : scope_in_file(array, text)) {
    const bool may_lead_to_it = token.text == array.getName() || !text.definitions_of(token.text).empty();
    if (!may_lead_to_it || token.in_directive || token.is_member() ||
        (!names_it(token) && !text.may_expand_to(token, names_it)))
      continue;
    found.positions.insert(physical_location_of(array.getASTContext().getSourceManager(), token.location));
    if (text.definitions_of(token.text).size() > 1) found.ambiguous_macro = token.text;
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

bool may_change_any(TextTokens code, const llvm::StringMap<AllowedUse>& names, const ParsedFile& parsed) {
  return parsed.text().may_expand_to(
      code, [&](const TextToken& token) { return is_forbidden(token, names, parsed.names()); });
}

const Macro* twin_that_matters(const TextToken& use, const llvm::StringMap<AllowedUse>& names, bool is_in_device_code,
                               const ParsedFile& parsed) {
  // Any parameter may stand for any variable among the arguments that is not plainly read there, as `i` is in `a[i]`.
  AllowedUse of_arguments = AllowedUse::any;
  std::vector<const Macro*> twins;
  parsed.text().may_expand_to(invocation_at(use), [&](const TextToken& token) {
    if (is_forbidden(token, names, parsed.names())) of_arguments = std::max(of_arguments, names.lookup(token.text));
    for (const Macro& macro : parsed.text().definitions_of(token.text)) {
      if (!macro.name->is_active && !macro.name->is_dead()) twins.push_back(&macro);
    }
    return false;
  });
  for (const Macro* twin : twins) {
    for (const TextToken& token : twin->body) {
      const bool is_parameter = twin->stands_for_argument(token);
      if (is_parameter ? !is_allowed(token, of_arguments, parsed.names()) && of_arguments != AllowedUse::any
                       : is_forbidden(token, names, parsed.names()) || (is_in_device_code && hides_or_jumps(token)))
        return twin;
    }
  }
  return nullptr;
}

bool only_adds_statements(const Branch& branch, const UserText& text) {
  if (llvm::any_of(branch.body, [](const TextToken& token) { return token.in_directive && token.text == "include"; }))
    return false;
  const auto code = llvm::make_filter_range(branch.body, [](const TextToken& token) { return !token.in_directive; });
  if (code.empty()) return true;
  const TextToken* before = branch.directive.begin();
  while (!before->text.empty() && (before->in_directive || !before->is_active)) before = &before->previous();
  const auto count = [&](llvm::StringRef bracket) {
    return llvm::count_if(code, [&](const TextToken& token) { return token.text == bracket; });
  };
  return llvm::is_contained({";", "{", "}"}, before->text) &&
         llvm::is_contained({";", "}"}, std::prev(code.end())->text) && count("{") == count("}") &&
         count("(") == count(")") && !text.may_expand_to(branch.body, hides_or_jumps);
}

const TextToken* callee_around(const TextToken& token) {
  int depth = 0;
  for (const TextToken* at = &token.previous(); !llvm::is_contained({"", ";", "{", "}"}, at->text);
       at = &at->previous()) {
    if (at->text == ")") ++depth;
    if (at->text == "(" && depth-- == 0) return at->previous().is_identifier() ? &at->previous() : nullptr;
  }
  return nullptr;
}

}  // namespace lds
