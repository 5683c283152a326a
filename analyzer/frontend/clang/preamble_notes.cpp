#include "analyzer/frontend/clang/preamble_notes.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <clang/Serialization/ASTReader.h>
#include <clang/Serialization/ASTWriter.h>
#include <llvm/ADT/SmallVectorExtras.h>

#include "analyzer/cache/serialised_failure.h"

namespace lds {

/// The number that a declaration has in the precompiled header.
using DeclNumber = clang::DeclIDBase::DeclID;

/// Clang reports an error in a `__host__ __device__` function only once it knows that the device runs the function.
struct DeferredDiagnostic {
  DeclNumber function = 0;
  clang::SourceLocation location;
  bool is_note = false;
  std::string message;
  std::string name;  ///< As in CompileError.
};

/// A CompileError, with numbers for its functions.
struct KeptError {
  Failure failure;
  CompileError::Kind kind = CompileError::Kind::other;
  std::string name;
  std::vector<clang::SourceLocation> locations;
  std::vector<DeclNumber> functions;
  bool is_member = false;
};

struct PreambleNotes {
  PreprocessorRecord record;
  std::vector<KeptError> errors;
  clang::SourceLocation opening;  ///< The start of the text with the #include lines.
  unsigned counter = 0;           ///< The next value of __COUNTER__.
  std::vector<DeclNumber> top_level;
  std::vector<std::pair<ParseEvent::Kind, DeclNumber>> events;
  std::vector<DeclNumber> instances;
  std::vector<DeferredDiagnostic> deferred;
  /// These three are the sets of the ASTContext that decide what the device's code is emitted as.
  std::vector<DeclNumber> variables_used_by_host;
  std::vector<DeclNumber> externals_used_by_host;
  std::vector<DeclNumber> functions_used_by_device;
};

LDS_FIELDS(DeferredDiagnostic, function, location, is_note, message, name)
LDS_FIELDS(KeptError, failure, kind, name, locations, functions, is_member)
LDS_FIELDS(MissingHeader, name, location, is_quoted)
LDS_FIELDS(PreprocessorRecord::Name, text, is_precompiled)
LDS_FIELDS(PreprocessorRecord, missing_headers, lacks_header, lacks_vendors_header, kernel_keywords, launch_brackets,
           shared_keywords, kernel_strings, names, identifiers, defaulted_macros, vendors_macros, tests_compiler,
           skipped, files, entered)
LDS_FIELDS(PreambleNotes, record, errors, opening, counter, top_level, events, instances, deferred,
           variables_used_by_host, externals_used_by_host, functions_used_by_device)

namespace {

bool is_users(const clang::Decl& declaration) {
  return !declaration.getASTContext().getSourceManager().isInSystemHeader(declaration.getLocation());
}

/// None if it was not written, as nothing refers to it. That happens to some that have an error.
std::optional<DeclNumber> number_of(const clang::Decl* declaration, clang::ASTWriter& writer) {
  const bool is_written = declaration->isFromASTFile() || writer.wasDeclEmitted(declaration);
  return is_written ? std::optional(writer.getDeclID(declaration).getRawValue()) : std::nullopt;
}

/// A template lists its instances in the order in which they were made or loaded, and that becomes the order of the
/// kernels and of their launches. So the preamble's instances are loaded in their first order, before any other is
/// made.
class InstanceLister : public clang::DynamicRecursiveASTVisitor {
 public:
  InstanceLister() {
    ShouldVisitTemplateInstantiations = true;
    ShouldVisitImplicitCode = true;
  }

  bool TraverseDecl(clang::Decl* declaration) override {
    if (declaration == nullptr || !is_users(*declaration)) return true;
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
    if (llvm::isa<clang::ClassTemplateSpecializationDecl, clang::VarTemplateSpecializationDecl>(declaration) ||
        (function != nullptr && function->isFunctionTemplateSpecialization()))
      instances.push_back(declaration);
    return clang::DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  std::vector<const clang::Decl*> instances;
};

std::vector<DeferredDiagnostic> deferred_errors(clang::Sema& sema, clang::ASTWriter& writer) {
  std::vector<DeferredDiagnostic> deferred;
  for (const auto& [function, diagnostics] : sema.DeviceDeferredDiags) {
    const std::optional<DeclNumber> number = number_of(function, writer);
    if (!number) continue;
    for (const auto& [location, diagnostic] : diagnostics) {
      const auto level = sema.getDiagnostics().getDiagnosticLevel(diagnostic.getDiagID(), location);
      const bool is_note = level == clang::DiagnosticsEngine::Note;
      if (!is_note && level < clang::DiagnosticsEngine::Error) continue;
      llvm::SmallString<128> message;
      const clang::Diagnostic arguments(&sema.getDiagnostics(), location, diagnostic.getDiagID(),
                                        *diagnostic.getStorage(), "");
      diagnostic.EmitToString(sema.getDiagnostics(), message);
      deferred.push_back({*number, location, is_note, std::string(message), name_in(arguments)});
    }
  }
  return deferred;
}

/// Turns the numbers and the locations of the parse that wrote the header into what they are in this one.
class Loader {
 public:
  Loader(clang::CompilerInstance& compiler, clang::SourceLocation written_opening, const OpeningIncludes& opening)
      : reader_(*compiler.getASTReader()),
        header_(reader_.getModuleManager().getPrimaryModule()),
        main_file_(compiler.getSourceManager().getLocForStartOfFile(compiler.getSourceManager().getMainFileID())),
        written_opening_(written_opening),
        opening_(opening) {}

  template <class Kind = clang::Decl>
  Kind* declaration(DeclNumber number) const {
    return llvm::cast<Kind>(reader_.GetLocalDecl(header_, clang::LocalDeclID::get(reader_, header_, number)));
  }

  void translate(clang::SourceLocation& location) const {
    const unsigned offset = location.getRawEncoding() - written_opening_.getRawEncoding();
    location = offset < opening_.text().size()
                   ? main_file_.getLocWithOffset(static_cast<int>(opening_.offset_in_source(offset)))
                   : reader_.TranslateSourceLocation(header_, location);
  }

  void translate(PreprocessorRecord& record) const {
    for (auto* locations : {&record.kernel_keywords, &record.launch_brackets, &record.shared_keywords,
                            &record.kernel_strings, &record.entered}) {
      for (clang::SourceLocation& location : *locations) translate(location);
    }
    for (MissingHeader& header : record.missing_headers) translate(header.location);
    for (PreprocessorRecord::Identifier& identifier : record.identifiers) translate(identifier.location);
    for (clang::SourceRange& range : record.skipped) {
      range = {reader_.TranslateSourceLocation(header_, range.getBegin()),
               reader_.TranslateSourceLocation(header_, range.getEnd())};
    }
  }

 private:
  clang::ASTReader& reader_;
  clang::serialization::ModuleFile& header_;
  clang::SourceLocation main_file_;
  clang::SourceLocation written_opening_;
  const OpeningIncludes& opening_;
};

CompileError error_of(KeptError kept, const Loader& loader) {
  CompileError error{std::move(kept.failure), kept.kind, std::move(kept.name), std::move(kept.locations)};
  error.is_member = kept.is_member;
  for (clang::SourceLocation& location : error.locations) loader.translate(location);
  for (const DeclNumber number : kept.functions)
    error.functions.push_back(loader.declaration<clang::FunctionDecl>(number));
  return error;
}

void defer_again(DeferredDiagnostic deferred, clang::Sema& sema, const Loader& loader) {
  using Engine = clang::DiagnosticsEngine;
  clang::PartialDiagnostic diagnostic =
      sema.PDiag(sema.getDiagnostics().getCustomDiagID(deferred.is_note ? Engine::Note : Engine::Error, "%0"));
  diagnostic << deferred.message;
  if (!deferred.name.empty()) diagnostic << &sema.getASTContext().Idents.get(deferred.name);
  loader.translate(deferred.location);
  sema.DeviceDeferredDiags[loader.declaration<clang::FunctionDecl>(deferred.function)].emplace_back(deferred.location,
                                                                                                    diagnostic);
}

}  // namespace

std::string take_preamble_notes(clang::CompilerInstance& compiler, clang::ASTWriter& writer, ParseNotes parse) {
  clang::ASTContext& ast = compiler.getASTContext();
  const clang::SourceManager& sources = ast.getSourceManager();
  const auto numbers_of = [&](const auto& declarations) {
    std::vector<DeclNumber> numbers;
    for (const clang::Decl* declaration : declarations) {
      if (const std::optional<DeclNumber> number = number_of(declaration, writer)) numbers.push_back(*number);
    }
    return numbers;
  };
  const auto is_own = [](const clang::Decl* declaration) {
    return !declaration->isFromASTFile() && declaration->getLocation().isValid();
  };
  const auto top_level = llvm::filter_to_vector(ast.getTranslationUnitDecl()->noload_decls(), is_own);
  InstanceLister lister;
  for (clang::Decl* declaration : top_level) lister.TraverseDecl(declaration);

  PreambleNotes notes{.record = std::move(parse.record),
                      .opening = sources.getLocForStartOfFile(sources.getMainFileID()),
                      .counter = compiler.getPreprocessor().getCounterValue(),
                      .top_level = numbers_of(top_level),
                      .instances = numbers_of(lister.instances),
                      .deferred = deferred_errors(compiler.getSema(), writer),
                      .variables_used_by_host = numbers_of(ast.CUDADeviceVarODRUsedByHost),
                      .externals_used_by_host = numbers_of(ast.CUDAExternalDeviceDeclODRUsedByHost),
                      .functions_used_by_device = numbers_of(ast.CUDAImplicitHostDeviceFunUsedByDevice)};
  for (const auto& [kind, declaration] : parse.events) {
    const std::optional<DeclNumber> number = number_of(declaration, writer);
    if (number && is_own(declaration) && is_users(*declaration)) notes.events.emplace_back(kind, *number);
  }
  for (auto& [failure, kind, name, locations, functions, ends_the_parse, is_member] : parse.errors)
    notes.errors.push_back({failure, kind, name, locations, numbers_of(functions), is_member});
  return to_bytes(notes);
}

RestoredPreamble restore_preamble_notes(std::string_view bytes, clang::CompilerInstance& compiler,
                                        const OpeningIncludes& opening) {
  auto notes = from_bytes<PreambleNotes>(bytes);
  const Loader loader(compiler, notes.opening, opening);
  for (const DeclNumber number : notes.instances) loader.declaration(number);

  clang::ASTContext& ast = compiler.getASTContext();
  for (const DeclNumber number : notes.variables_used_by_host)
    ast.CUDADeviceVarODRUsedByHost.insert(loader.declaration<clang::VarDecl>(number));
  for (const DeclNumber number : notes.externals_used_by_host)
    ast.CUDAExternalDeviceDeclODRUsedByHost.insert(loader.declaration<clang::ValueDecl>(number));
  for (const DeclNumber number : notes.functions_used_by_device)
    ast.CUDAImplicitHostDeviceFunUsedByDevice.insert(loader.declaration<clang::FunctionDecl>(number));
  for (DeferredDiagnostic& deferred : notes.deferred) defer_again(std::move(deferred), compiler.getSema(), loader);

  compiler.getPreprocessor().setCounterValue(notes.counter);

  RestoredPreamble restored{{std::move(notes.record)}};
  loader.translate(restored.notes.record);
  const clang::SourceManager& sources = compiler.getSourceManager();
  for (const clang::SourceLocation start : restored.notes.record.entered)
    sources.getSLocEntry(sources.getFileID(start));
  for (KeptError& error : notes.errors) restored.notes.errors.push_back(error_of(std::move(error), loader));
  for (const auto& [kind, number] : notes.events) restored.notes.events.push_back({kind, loader.declaration(number)});
  for (const DeclNumber number : notes.top_level) restored.top_level.push_back(loader.declaration(number));
  return restored;
}

}  // namespace lds
