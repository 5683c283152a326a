#pragma once

#include <clang/Basic/Diagnostic.h>
#include <clang/Frontend/CompilerInstance.h>

#include <vector>

#include "model/prediction.h"

namespace lds {

/// Sorts Clang's errors into those that end the analysis and those in the body of a host function, which can cost
/// no more than a launch.
class ErrorCollector : public clang::DiagnosticConsumer {
 public:
  ErrorCollector(const clang::CompilerInstance& compiler, std::string path)
      : compiler_(compiler), path_(std::move(path)) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override;

  const std::vector<Failure>& fatal_errors() const { return fatal_errors_; }
  const std::vector<Failure>& host_errors() const { return host_errors_; }

 private:
  bool stays_within_host_function(const clang::Diagnostic& diagnostic);
  Failure failure_at(clang::SourceLocation location, std::string message) const;

  const clang::CompilerInstance& compiler_;
  std::string path_;
  std::vector<Failure> fatal_errors_;
  std::vector<Failure> host_errors_;
  const clang::FunctionDecl* broken_function_ = nullptr;
  Failure* awaits_user_place_ = nullptr;
};

}  // namespace lds
