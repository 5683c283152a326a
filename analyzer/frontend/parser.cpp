#include "analyzer/frontend/parser.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTDiagnostic.h>
#include <clang/AST/DeclGroup.h>
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/MemoryBuffer.h>

#include "analyzer/frontend/nvcc_alignment.h"
#include "analyzer/frontend/stand_in_headers.h"

namespace lds {
namespace {

/// Notes what the parser tells its consumer, to tell the code generator later.
class Recorder : public clang::ASTConsumer {
 public:
  explicit Recorder(std::vector<Parser::Event>& events) : events_(events) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    events_.emplace_back([group](clang::ASTConsumer& consumer) {
      for (clang::Decl* declaration : group) align_casts_as_nvcc(*declaration);
      consumer.HandleTopLevelDecl(group);
    });
    return true;
  }
  void HandleInlineFunctionDefinition(clang::FunctionDecl* function) override {
    events_.emplace_back(
        [function](clang::ASTConsumer& consumer) { consumer.HandleInlineFunctionDefinition(function); });
  }
  void HandleCXXStaticMemberVarInstantiation(clang::VarDecl* variable) override {
    events_.emplace_back(
        [variable](clang::ASTConsumer& consumer) { consumer.HandleCXXStaticMemberVarInstantiation(variable); });
  }

 private:
  std::vector<Parser::Event>& events_;
};

class RecordingAction : public clang::ASTFrontendAction {
 public:
  explicit RecordingAction(std::vector<Parser::Event>& events) : events_(events) {}

 protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& /*compiler*/,
                                                        llvm::StringRef /*file*/) override {
    return std::make_unique<Recorder>(events_);
  }

 private:
  std::vector<Parser::Event>& events_;
};

}  // namespace

Parser::Parser(const std::vector<std::string>& command, const std::string& text)
    : compiler_(std::make_unique<clang::CompilerInstance>()) {
  errors_ = std::make_unique<ErrorCollector>(*compiler_, command.back());
  compiler_->setVirtualFileSystem(file_system_with_stand_ins());

  std::vector<const char*> arguments;
  arguments.reserve(command.size());
  for (const std::string& word : command) arguments.push_back(word.c_str());
  clang::DiagnosticOptions driver_options;
  const auto invocation =
      clang::createInvocation(arguments, {.Diags = clang::CompilerInstance::createDiagnostics(
                                              compiler_->getVirtualFileSystem(), driver_options, errors_.get(), false),
                                          .VFS = compiler_->getVirtualFileSystemPtr()});
  if (!invocation || !errors_->fatal_errors().empty()) return;

  compiler_->getInvocation() = *invocation;
  // Lines, columns, and the linkage name of each inlined function. The driver would not grant them for NVPTX.
  compiler_->getCodeGenOpts().setDebugInfo(llvm::codegenoptions::DebugLineTablesOnly);
  compiler_->getCodeGenOpts().DebugInfoForProfiling = 1;
  compiler_->getCodeGenOpts().DebugColumnInfo = 1;
  compiler_->getFrontendOpts().DisableFree = false;
  compiler_->getDiagnosticOpts().ErrorLimit = 0;  // Errors in host code must not use it up.
  compiler_->getPreprocessorOpts().addRemappedFile(
      command.back(), llvm::MemoryBuffer::getMemBufferCopy(text, command.back()).release());
  compiler_->createDiagnostics(errors_.get(), false);
  auto action = std::make_unique<RecordingAction>(events_);
  if (!compiler_->createTarget() || !action->BeginSourceFile(*compiler_, compiler_->getFrontendOpts().Inputs.front())) {
    return;
  }
  action_ = std::move(action);
  llvm::consumeError(action_->Execute());  // It has been reported as a diagnostic.
}

Parser::~Parser() {
  generator_.reset();
  if (action_) action_->EndSourceFile();
}

clang::CodeGenerator& Parser::generate_code(llvm::LLVMContext& context) {
  // The generator gives up if its diagnostics engine has seen an error, as the parser's may have in host code.
  generator_diagnostics_ = clang::CompilerInstance::createDiagnostics(
      compiler_->getVirtualFileSystem(), compiler_->getDiagnosticOpts(), errors_.get(), false);
  generator_diagnostics_->setSourceManager(&compiler_->getSourceManager());
  generator_diagnostics_->SetArgToStringFn(clang::FormatASTNodeDiagnosticArgument, &ast());
  generator_ = clang::CreateLLVMCodeGen(*generator_diagnostics_, "device", compiler_->getVirtualFileSystemPtr(),
                                        compiler_->getHeaderSearchOpts(), compiler_->getPreprocessorOpts(),
                                        compiler_->getCodeGenOpts(), context);
  generator_->Initialize(ast());
  for (const Event& event : events_) event(*generator_);
  generator_->HandleTranslationUnit(ast());
  return *generator_;
}

}  // namespace lds
