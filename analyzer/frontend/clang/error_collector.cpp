#include "analyzer/frontend/clang/error_collector.h"

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/Sema.h>

#include "analyzer/frontend/clang/source_locations.h"

namespace lds {
namespace {

CompileError::Kind kind_of(const clang::Diagnostic& diagnostic) {
  switch (diagnostic.getID()) {
    case clang::diag::err_undeclared_var_use:
    case clang::diag::err_undeclared_use:
    case clang::diag::err_unknown_typename:
    case clang::diag::err_no_template:
    case clang::diag::err_no_member_template:
    case clang::diag::err_no_member:
    case clang::diag::err_typename_nested_not_found: return CompileError::Kind::missing_name;
    case clang::diag::err_unterminated_block_comment:
    case clang::diag::err_unterminated_raw_string:
    case clang::diag::err_pp_unterminated_conditional:
    case clang::diag::err_unterm_macro_invoc: return CompileError::Kind::unterminated;
    default: return CompileError::Kind::other;
  }
}

}  // namespace

std::string name_in(const clang::Diagnostic& diagnostic) {
  using Engine = clang::DiagnosticsEngine;
  for (unsigned i = 0; i < diagnostic.getNumArgs(); ++i) {
    // NOLINTBEGIN(performance-no-int-to-ptr): Clang keeps these arguments as integers.
    switch (diagnostic.getArgKind(i)) {
      case Engine::ak_identifierinfo:
        return diagnostic.getArgIdentifier(i) ? diagnostic.getArgIdentifier(i)->getName().str() : "";
      case Engine::ak_declarationname:
        return clang::DeclarationName::getFromOpaqueInteger(diagnostic.getRawArg(i)).getAsString();
      case Engine::ak_nameddecl:
        return reinterpret_cast<const clang::NamedDecl*>(diagnostic.getRawArg(i))->getNameAsString();
      case Engine::ak_qualtype:
        return clang::QualType::getFromOpaquePtr(reinterpret_cast<void*>(diagnostic.getRawArg(i))).getAsString();
      default: break;
    }
    // NOLINTEND(performance-no-int-to-ptr)
  }
  return "";
}

void ErrorCollector::HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) {
  // Clang 22 objects to an array of length 0 in HIP's device code, which the hipcc of ROCm 6 accepts. It makes the
  // array all the same.
  if (diagnostic.getID() == clang::diag::err_typecheck_zero_array_size && compiler_.getLangOpts().HIP) return;
  const clang::SourceLocation location = diagnostic.getLocation();
  const bool in_user_code = location.isValid() && !diagnostic.getSourceManager().isInSystemHeader(location);
  if (level == clang::DiagnosticsEngine::Note && awaits_user_location_ && in_user_code) {
    errors_.back().failure = failure_at(location, errors_.back().failure.message);
    awaits_user_location_ = false;
  }
  if (level < clang::DiagnosticsEngine::Error) return;

  llvm::SmallString<128> message;
  diagnostic.FormatDiagnostic(message);
  CompileError& error = errors_.emplace_back(
      CompileError{failure_at(location, std::string(message)), kind_of(diagnostic), name_in(diagnostic)});
  error.is_member = llvm::is_contained<unsigned>(
      {clang::diag::err_no_member, clang::diag::err_no_member_template, clang::diag::err_typename_nested_not_found},
      diagnostic.getID());
  error.ends_the_parse = level == clang::DiagnosticsEngine::Fatal || location.isInvalid() || has_parsed_;
  if (!error.ends_the_parse) {
    error.locations.push_back(compiler_.getSourceManager().getExpansionLoc(location));
    if (compiler_.hasSema()) note_context(error);
  }
  awaits_user_location_ = !in_user_code;
}

void ErrorCollector::start_with(std::vector<CompileError> errors) {
  if (errors.empty()) return;
  // Clang leaves out some checks once it has seen an error, so it is shown one.
  const clang::SourceManager& sources = compiler_.getSourceManager();
  compiler_.getDiagnostics().Report(sources.getLocForStartOfFile(sources.getMainFileID()),
                                    clang::diag::err_pp_hash_error)
      << "";
  errors_ = std::move(errors);
}

void ErrorCollector::note_context(CompileError& error) const {
  const clang::Sema& sema = compiler_.getSema();
  for (const clang::DeclContext* context = sema.CurContext; context != nullptr; context = context->getParent()) {
    if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(context))
      error.functions.push_back(function->getCanonicalDecl());
  }
  if (sema.CodeSynthesisContexts.empty()) return;
  const clang::Sema::CodeSynthesisContext& outermost = sema.CodeSynthesisContexts.front();
  const auto* instance = llvm::dyn_cast_if_present<clang::FunctionDecl>(outermost.Entity);
  if (instance != nullptr && outermost.Kind == clang::Sema::CodeSynthesisContext::TemplateInstantiation) {
    error.functions.push_back(instance->getCanonicalDecl());
  } else if (outermost.PointOfInstantiation.isValid()) {
    error.locations.push_back(compiler_.getSourceManager().getExpansionLoc(outermost.PointOfInstantiation));
  }
}

const Failure* ErrorCollector::fatal_error() const {
  const auto found = llvm::find_if(errors_, [](const CompileError& error) { return error.ends_the_parse; });
  return found != errors_.end() ? &found->failure : nullptr;
}

Failure ErrorCollector::failure_at(clang::SourceLocation location, std::string message) const {
  if (location.isInvalid()) return {{path_}, std::move(message)};
  const clang::SourceManager& sources = compiler_.getSourceManager();
  return {location_of(sources, location), std::move(message), excerpt_of(sources, compiler_.getLangOpts(), location)};
}

}  // namespace lds
