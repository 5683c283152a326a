#include "analyzer/frontend/parse/lost_mentions.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <llvm/Support/SaveAndRestore.h>

#include "analyzer/frontend/clang/declarations.h"

namespace lds {
namespace {

/// Goes over the user's code as it is written, for the names that have come through and for who names whom.
class Census : public clang::DynamicRecursiveASTVisitor {
 public:
  explicit Census(const clang::SourceManager& sources) : sources_(sources) {}

  bool TraverseDecl(clang::Decl* declaration) override {
    if (declaration == nullptr || sources_.isInSystemHeader(declaration->getLocation())) return true;
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
    const llvm::SaveAndRestore around(
        function_, function != nullptr && function->getIdentifier() != nullptr ? function : function_);
    return clang::DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool TraverseLambdaExpr(clang::LambdaExpr* lambda) override {
    const llvm::SaveAndRestore generic(in_generic_lambda_, in_generic_lambda_ || lambda->isGenericLambda());
    return clang::DynamicRecursiveASTVisitor::TraverseLambdaExpr(lambda);
  }

  bool VisitNamedDecl(clang::NamedDecl* declaration) override {
    kept.insert(declaration->getLocation());
    if (declaration->getIdentifier() == nullptr) return true;
    if (is_kernel(*declaration)) kernels.insert(declaration->getIdentifier());
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
    if (function != nullptr && function->isTemplated()) templates.insert(declaration->getIdentifier());
    if (function != nullptr && function->doesThisDeclarationHaveABody() && !is_on_host(function))
      device_code.push_back(function->getSourceRange());
    if (llvm::isa<clang::VarDecl>(declaration) && function_ != nullptr)
      locals[declaration->getIdentifier()].push_back(function_->getSourceRange());
    return true;
  }

  bool VisitDeclRefExpr(clang::DeclRefExpr* reference) override {
    kept.insert(reference->getLocation());
    if (reference->getDecl()->getAsFunction() != nullptr) note_use(reference->getNameInfo().getName());
    return true;
  }

  bool VisitMemberExpr(clang::MemberExpr* member) override {
    kept.insert(member->getMemberLoc());
    if (member->getMemberDecl()->getAsFunction() != nullptr) note_use(member->getMemberNameInfo().getName());
    return true;
  }

  /// Outside a template, a name that is still to be resolved never will be.
  bool VisitOverloadExpr(clang::OverloadExpr* overloads) override {
    if (in_generic_lambda_ || function_ == nullptr || function_->isTemplated()) kept.insert(overloads->getNameLoc());
    note_use(overloads->getName());
    return true;
  }

  bool VisitCXXDependentScopeMemberExpr(clang::CXXDependentScopeMemberExpr* member) override {
    kept.insert(member->getMemberLoc());
    return true;
  }

  bool VisitDependentScopeDeclRefExpr(clang::DependentScopeDeclRefExpr* reference) override {
    kept.insert(reference->getLocation());
    return true;
  }

  llvm::DenseSet<clang::SourceLocation> kept;
  llvm::SetVector<const clang::IdentifierInfo*> kernels;
  llvm::DenseSet<const clang::IdentifierInfo*> templates;
  llvm::DenseMap<const clang::IdentifierInfo*, std::vector<const clang::IdentifierInfo*>> users;
  std::vector<clang::SourceRange> device_code;
  llvm::DenseMap<const clang::IdentifierInfo*, std::vector<clang::SourceRange>>
      locals;  ///< The functions that have each.

 private:
  void note_use(clang::DeclarationName name) {
    if (name.isIdentifier() && is_on_host(function_))
      users[name.getAsIdentifierInfo()].push_back(function_->getIdentifier());
  }

  const clang::SourceManager& sources_;
  const clang::FunctionDecl* function_ = nullptr;
  bool in_generic_lambda_ = false;
};

bool is_within(const clang::SourceManager& sources, clang::SourceLocation location, clang::SourceRange range) {
  const clang::SourceRange plain = sources.getExpansionRange(range).getAsRange();
  const clang::SourceLocation at = sources.getExpansionLoc(location);
  return plain.getBegin() <= at && at <= plain.getEnd();
}

/// A launch that does not compile has a note of its own, and an explicit instantiation launches nothing.
bool is_told_elsewhere(const clang::SourceManager& sources, clang::SourceLocation location) {
  const auto [file, offset] = sources.getDecomposedLoc(sources.getSpellingLoc(location));
  const llvm::StringRef text = sources.getBufferData(file);
  const llvm::StringRef statement =
      text.slice(text.take_front(offset).find_last_of(";{}") + 1, text.find_first_of(";{", offset));
  return statement.contains("<<<") || statement.contains("hipLaunchKernelGGL") || statement.contains("__global__") ||
         statement.ltrim().starts_with("template ");
}

}  // namespace

void add_lost_mentions(clang::ASTContext& ast, const PreprocessorRecord& record, const ErrorTaint& taint,
                       HostProgram& program) {
  const clang::SourceManager& sources = ast.getSourceManager();
  Census census(sources);
  census.TraverseAST(ast);
  llvm::SetVector<const clang::IdentifierInfo*> launching = census.kernels;
  for (std::size_t i = 0; i < launching.size(); ++i) launching.insert_range(census.users.lookup(launching[i]));

  const auto add = [&](const clang::IdentifierInfo& name, clang::SourceLocation location) {
    for (const clang::FunctionDecl* launcher : program.launchers) {
      if (launcher->getIdentifier() == &name) program.escaped.insert(launcher);
    }
    // A plain function is now run with unknown arguments, which covers all that the lost code could do with it.
    if (census.kernels.contains(&name) || census.templates.contains(&name))
      program.unfollowed.push_back({UnfollowedUse::Kind::broken_code, location, name.getName().str(),
                                    census.templates.contains(&name) ? std::vector<const clang::FunctionDecl*>()
                                                                     : program.kernels_named(name.getName())});
  };
  for (const auto& [name, location] : record.uses_of(launching.getArrayRef())) {
    if (census.kept.contains(location) || sources.isInSystemHeader(location)) continue;
    const auto is_around = [&](clang::SourceRange range) { return is_within(sources, location, range); };
    const bool is_local = llvm::any_of(census.locals[name], is_around);
    if (!is_local && llvm::none_of(census.device_code, is_around) && !is_told_elsewhere(sources, location))
      add(*name, location);
  }
  // The instance of a wrapper that does not compile is left with no body.
  for (const clang::FunctionDecl* function : taint.broken_functions()) {
    if (function->isTemplateInstantiation() && !function->hasBody() && is_on_host(function) &&
        launching.contains(function->getIdentifier()))
      add(*function->getIdentifier(), function->getPointOfInstantiation());
  }
}

}  // namespace lds
