#pragma once

#include <clang/Basic/Diagnostic.h>
#include <clang/Frontend/CompilerInstance.h>

#include <vector>

#include "analyzer/core/report.h"

namespace lds {

struct CompileError {
  enum class Kind : std::uint8_t {
    missing_name,  ///< A name is not declared, as when a header or a macro is missing.
    unterminated,  ///< A comment, a string, a conditional or the use of a macro runs on to the end of the file.
    other,
  };

  Failure failure;
  Kind kind = Kind::other;
  std::string name;  ///< The first name or type that the error is about, if there is one.
  /// Outside macros: where it is, and where the instantiation started that led there.
  std::vector<clang::SourceLocation> locations;
  std::vector<const clang::FunctionDecl*> functions;  ///< Whose bodies were being read or instantiated.
  bool ends_the_parse = false;
  bool is_member = false;  ///< The name was looked for in a class or a namespace.
};

/// The first name or type that a diagnostic is about. It is empty if there is none.
std::string name_in(const clang::Diagnostic& diagnostic);

/// Keeps Clang's errors, with what it takes to tell whose they are.
class ErrorCollector : public clang::DiagnosticConsumer {
 public:
  ErrorCollector(const clang::CompilerInstance& compiler, std::string path)
      : compiler_(compiler), path_(std::move(path)) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override;

  /// Takes over the errors of a preamble, before the parse.
  void start_with(std::vector<CompileError> errors);

  /// The errors after this are the code generator's, which leaves nothing of use.
  void end_parse() { has_parsed_ = true; }

  const std::vector<CompileError>& errors() const { return errors_; }

  /// The first error that leaves no kernel to analyse, or null.
  const Failure* fatal_error() const;

 private:
  void note_context(CompileError& error) const;
  Failure failure_at(clang::SourceLocation location, std::string message) const;

  const clang::CompilerInstance& compiler_;
  std::string path_;
  std::vector<CompileError> errors_;
  bool has_parsed_ = false;
  bool awaits_user_location_ = false;
};

}  // namespace lds
