#include "analyzer/frontend/clang/lambda_numbers.h"

#include <clang/AST/DeclCXX.h>
#include <clang/AST/MangleNumberingContext.h>
#include <clang/Basic/SourceManager.h>

namespace lds {
namespace {

enum class Files : std::uint8_t { users, all };

/// A lambda that has a context declaration has that in its symbol, as one in an inline variable does.
bool is_numbered_by_scope(const clang::CXXRecordDecl& record) {
  return record.isLambda() && !record.isInvalidDecl() && record.getLambdaManglingNumber() != 0 &&
         record.getLambdaContextDecl() == nullptr;
}

void find_lambdas(clang::Decl& declaration, Files files, std::vector<clang::CXXRecordDecl*>& found) {
  if (!llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl, clang::CXXRecordDecl>(declaration) ||
      (files == Files::users &&
       declaration.getASTContext().getSourceManager().isInSystemHeader(declaration.getLocation())))
    return;
  auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(&declaration);
  if (record != nullptr && is_numbered_by_scope(*record)) found.push_back(record);
  for (clang::Decl* member : llvm::cast<clang::DeclContext>(declaration).decls()) find_lambdas(*member, files, found);
}

std::vector<clang::CXXRecordDecl*> lambdas_in(const clang::ASTContext& ast, Files files) {
  std::vector<clang::CXXRecordDecl*> found;
  for (clang::Decl* declaration : ast.getTraversalScope()) find_lambdas(*declaration, files, found);
  return found;
}

}  // namespace

void renumber_lambdas(clang::ASTContext& ast) {
  // Few files have any, and a walk through the system's headers would load those from a preamble.
  if (lambdas_in(ast, Files::users).empty()) return;
  llvm::DenseMap<const clang::DeclContext*, std::unique_ptr<clang::MangleNumberingContext>> counters;
  for (clang::CXXRecordDecl* lambda : lambdas_in(ast, Files::all)) {
    auto& counter = counters[lambda->getDeclContext()->getRedeclContext()->getPrimaryContext()];
    if (!counter) counter = ast.createMangleNumberingContext();
    clang::CXXRecordDecl::LambdaNumbering numbering = lambda->getLambdaNumbering();
    numbering.ManglingNumber = counter->getManglingNumber(lambda->getLambdaCallOperator());
    lambda->setLambdaNumbering(numbering);
  }
}

}  // namespace lds
