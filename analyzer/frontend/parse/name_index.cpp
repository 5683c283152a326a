#include "analyzer/frontend/parse/name_index.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>

namespace lds {
namespace {

class Indexer : public clang::DynamicRecursiveASTVisitor {
 public:
  Indexer(const clang::SourceManager& sources, llvm::StringMap<std::vector<const clang::NamedDecl*>>& found)
      : sources_(sources), found_(found) {}

  bool TraverseDecl(clang::Decl* declaration) override {
    if (declaration == nullptr || sources_.isInSystemHeader(declaration->getLocation())) return true;
    return clang::DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitNamedDecl(clang::NamedDecl* declaration) override {
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
    const bool can_change = variable != nullptr && variable->isLocalVarDeclOrParm() &&
                            (llvm::isa<clang::ParmVarDecl>(variable) || !variable->getType().isConstQualified());
    if (declaration->getIdentifier() != nullptr && !can_change &&
        !llvm::isa<clang::FieldDecl, clang::NamespaceDecl, clang::LabelDecl>(declaration))
      found_[declaration->getName()].push_back(declaration);
    return true;
  }

 private:
  const clang::SourceManager& sources_;
  llvm::StringMap<std::vector<const clang::NamedDecl*>>& found_;
};

template <class Entry>
llvm::ArrayRef<Entry> entries_for(const llvm::StringMap<std::vector<Entry>>& map, llvm::StringRef name) {
  const auto found = map.find(name);
  return found != map.end() ? llvm::ArrayRef(found->second) : llvm::ArrayRef<Entry>();
}

}  // namespace

NameIndex::NameIndex(clang::ASTContext& ast, const UserText& text) : text_(text) {
  Indexer(ast.getSourceManager(), declarations_).TraverseAST(ast);
  for (const TextTokens file : text.files()) {
    for (const TextToken& token : file) {
      if (!token.is_identifier() || token.is_dead()) continue;
      all_[token.text].push_back(&token);
      if (token.in_directive) continue;
      if (!token.is_active) inactive_[token.text].push_back(&token);
      if (token.is_active && !text.definitions_of(token.text).empty()) active_[token.text].push_back(&token);
      if (token.branch != nullptr && token.text == "using" && token.next().text == "namespace" &&
          token.next().next().text != "std")
        using_directives_.push_back(&token);
    }
  }
}

llvm::ArrayRef<const clang::NamedDecl*> NameIndex::declarations_of(llvm::StringRef name) const {
  return entries_for(declarations_, name);
}

llvm::ArrayRef<const TextToken*> NameIndex::uses_of(llvm::StringRef name) const { return entries_for(all_, name); }

llvm::ArrayRef<const TextToken*> NameIndex::inactive_uses_of(llvm::StringRef name) const {
  return entries_for(inactive_, name);
}

llvm::ArrayRef<const TextToken*> NameIndex::active_uses_of(llvm::StringRef macro) const {
  return entries_for(active_, macro);
}

bool NameIndex::is_users(llvm::StringRef name) const {
  return declarations_.contains(name) || !text_.definitions_of(name).empty() ||
         llvm::any_of(inactive_uses_of(name), [](const TextToken* use) { return seems_declared(*use); });
}

bool seems_declared(const TextToken& name) {
  const TextToken& before = name.previous();
  if (before.in_directive != name.in_directive ||
      !llvm::is_contained({"=", ";", ",", "(", "[", "{", "<", ":"}, name.next().text))
    return false;
  // `using wide::put;` declares a name too.
  if (before.text == "::" && before.previous().is_identifier() && before.previous().previous().text == "using")
    return true;
  if (before.is_identifier()) return !llvm::is_contained({"return", "else", "case", "do", "sizeof"}, before.text);
  return llvm::is_contained({"*", "&", ">"}, before.text) && name.next().text == "(";
}

}  // namespace lds
