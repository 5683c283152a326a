#include "analyzer/frontend/error_collector.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Sema/Sema.h>

#include "analyzer/frontend/source_text.h"

namespace lds {
namespace {

/// The function that `context` is in, if the device can never run it.
const clang::FunctionDecl* enclosing_host_function(const clang::DeclContext* context) {
  for (; context != nullptr; context = context->getParent()) {
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(context);
    if (function == nullptr) continue;
    const auto* device = function->getAttr<clang::CUDADeviceAttr>();
    if (clang::isLambdaCallOperator(function) && (device == nullptr || device->isImplicit())) continue;
    return device != nullptr || function->hasAttr<clang::CUDAGlobalAttr>() ? nullptr : function;
  }
  return nullptr;
}

}  // namespace

void ErrorCollector::HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) {
  const clang::SourceLocation location = diagnostic.getLocation();
  const bool in_user_code = location.isValid() && !diagnostic.getSourceManager().isInSystemHeader(location);
  if (level == clang::DiagnosticsEngine::Note && awaits_user_place_ != nullptr && in_user_code) {
    *awaits_user_place_ = failure_at(location, awaits_user_place_->message);
    awaits_user_place_ = nullptr;
  }
  if (level < clang::DiagnosticsEngine::Error) return;

  llvm::SmallString<128> message;
  diagnostic.FormatDiagnostic(message);
  if (diagnostic.getID() == clang::diag::err_pp_file_not_found) message += "; name its folder with `-- -I FOLDER`";
  const bool tolerated = level != clang::DiagnosticsEngine::Fatal && stays_within_host_function(diagnostic);
  std::vector<Failure>& errors = tolerated ? host_errors_ : fatal_errors_;
  errors.push_back(failure_at(location, std::string(message)));
  awaits_user_place_ = in_user_code ? nullptr : &errors.back();
}

bool ErrorCollector::stays_within_host_function(const clang::Diagnostic& diagnostic) {
  const clang::FunctionDecl* function =
      compiler_.hasSema() ? enclosing_host_function(compiler_.getSema().CurContext) : nullptr;
  const unsigned id = diagnostic.getID();
  // After a lost brace the function swallows the kernels below it.
  if (function == nullptr || id == clang::diag::err_function_definition_not_allowed) return false;
  // An unknown name may be one that the stand-in headers lack, and can derail the parser. Bad syntax alone is the
  // user's.
  const bool is_syntax = id < clang::diag::DIAG_START_AST;
  if (is_syntax && function != broken_function_) return false;
  broken_function_ = function;
  return true;
}

Failure ErrorCollector::failure_at(clang::SourceLocation location, std::string message) const {
  if (location.isInvalid()) return {{path_}, std::move(message)};
  const clang::SourceManager& sources = compiler_.getSourceManager();
  return {place_of(sources, location), std::move(message), excerpt_of(sources, compiler_.getLangOpts(), location)};
}

}  // namespace lds
