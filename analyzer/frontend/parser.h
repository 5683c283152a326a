#pragma once

#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "analyzer/frontend/error_collector.h"

namespace lds {

/// One run of Clang over a file. The AST lives as long as this object.
class Parser {
 public:
  /// `command` ends with the file's path, and `text` is taken as that file's content.
  Parser(const std::vector<std::string>& command, const std::string& text);
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser();

  const ErrorCollector& errors() const { return *errors_; }

  /// The rest may be used only if there is no fatal error.
  clang::ASTContext& ast() const { return compiler_->getASTContext(); }
  const clang::TargetOptions& target_options() const { return compiler_->getTargetOpts(); }

  /// Emits the device code. It comes after the parse, because Clang's generator cannot bear a broken declaration.
  clang::CodeGenerator& generate_code(llvm::LLVMContext& context);

  using Event = std::function<void(clang::ASTConsumer&)>;

 private:
  std::unique_ptr<ErrorCollector> errors_;
  std::unique_ptr<clang::CompilerInstance> compiler_;
  std::unique_ptr<clang::FrontendAction> action_;
  std::vector<Event> events_;
  llvm::IntrusiveRefCntPtr<clang::DiagnosticsEngine> generator_diagnostics_;
  std::unique_ptr<clang::CodeGenerator> generator_;
};

}  // namespace lds
