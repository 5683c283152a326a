#include "analyzer/frontend/clang/parser.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTDiagnostic.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/DeclGroup.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/MemoryBuffer.h>

#include "analyzer/frontend/clang/compiler_macros.h"
#include "analyzer/frontend/clang/nvcc_alignment.h"
#include "analyzer/frontend/clang/skipped_bodies.h"

namespace lds {
namespace {

void hand_over(clang::Decl& declaration, clang::ASTConsumer& generator, Parser::Filter is_wanted) {
  if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl, clang::CXXRecordDecl>(declaration)) {
    if (declaration.isTemplated() || (declaration.isInvalidDecl() && llvm::isa<clang::CXXRecordDecl>(declaration)))
      return;
    for (clang::Decl* member : llvm::cast<clang::DeclContext>(declaration).decls()) {
      if (!llvm::isa<clang::CXXMethodDecl>(member) || !llvm::isa<clang::CXXRecordDecl>(declaration))
        hand_over(*member, generator, is_wanted);
    }
  } else if (llvm::isa<clang::FunctionDecl, clang::VarDecl>(declaration) && is_wanted(declaration)) {
    generator.HandleTopLevelDecl(clang::DeclGroupRef(&declaration));
  }
}

void deliver(const Parser::Event& event, clang::ASTConsumer& generator, Parser::Filter is_wanted) {
  clang::Decl& declaration = *event.declaration;
  switch (event.kind) {
    case Parser::Event::Kind::top_level:
      align_casts_as_nvcc(declaration);
      hand_over(declaration, generator, is_wanted);
      break;
    case Parser::Event::Kind::inline_function:
      if (is_wanted(declaration)) generator.HandleTopLevelDecl(clang::DeclGroupRef(&declaration));
      break;
    case Parser::Event::Kind::static_member:
      if (is_wanted(declaration))
        generator.HandleCXXStaticMemberVarInstantiation(llvm::cast<clang::VarDecl>(&declaration));
      break;
  }
}

using Listener = std::function<bool(const Parser::Event&)>;

/// Passes on what the parser tells its consumer, and what is later loaded from the precompiled prelude.
class Relay : public clang::ASTConsumer {
 public:
  explicit Relay(const Listener& listener) : listener_(listener) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    return llvm::all_of(
        group, [&](clang::Decl* declaration) { return listener_({Parser::Event::Kind::top_level, declaration}); });
  }
  void HandleInlineFunctionDefinition(clang::FunctionDecl* function) override {
    listener_({Parser::Event::Kind::inline_function, function});
  }
  void HandleCXXStaticMemberVarInstantiation(clang::VarDecl* variable) override {
    listener_({Parser::Event::Kind::static_member, variable});
  }
  bool shouldSkipFunctionBody(clang::Decl* function) override { return has_needless_body(*function); }

 private:
  const Listener& listener_;
};

class RelayAction : public clang::ASTFrontendAction {
 public:
  explicit RelayAction(const Listener& listener) : listener_(listener) {}

 protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& /*compiler*/,
                                                        llvm::StringRef /*file*/) override {
    return std::make_unique<Relay>(listener_);
  }

 private:
  const Listener& listener_;
};

}  // namespace

Parser::Parser(const std::vector<std::string>& command, const std::map<std::string, std::string>& texts,
               HeaderFinder find_header, FileDependencies& dependencies, const Cache* cache, const Options& options)
    : stops_for_sdk_(options.stops_for_sdk),
      listener_([this](const Event& event) {
        events_.push_back(event);
        return !has_stopped() && !record_.standard_includes.has_diverged();
      }),
      compiler_(std::make_unique<clang::CompilerInstance>()) {
  errors_ = std::make_unique<ErrorCollector>(*compiler_, command.back());
  const auto files = source_file_system(std::move(find_header), dependencies, command);
  compiler_->setVirtualFileSystem(files);

  std::vector<const char*> arguments;
  arguments.reserve(command.size());
  for (const std::string& word : command) arguments.push_back(word.c_str());
  clang::DiagnosticOptions driver_options;
  const auto invocation =
      clang::createInvocation(arguments, {.Diags = clang::CompilerInstance::createDiagnostics(
                                              compiler_->getVirtualFileSystem(), driver_options, errors_.get(), false),
                                          .VFS = compiler_->getVirtualFileSystemPtr()});
  if (!invocation || errors_->fatal_error() != nullptr) return;

  compiler_->getInvocation() = *invocation;
  // Lines, columns, and the linkage name of each inlined function. The driver would not grant them for NVPTX.
  compiler_->getCodeGenOpts().setDebugInfo(llvm::codegenoptions::DebugLineTablesOnly);
  compiler_->getCodeGenOpts().DebugInfoForProfiling = 1;
  compiler_->getCodeGenOpts().DebugColumnInfo = 1;
  compiler_->getFrontendOpts().DisableFree = false;
  compiler_->getFrontendOpts().SkipFunctionBodies = options.bodies == Bodies::needed;  // Those that the consumer picks.
  compiler_->getDiagnosticOpts().ErrorLimit = 0;  // Errors in host code must not use it up.
  // The same text must give the same answer at any time.
  compiler_->getPreprocessorOpts().SourceDateEpoch = compiler_->getPreprocessorOpts().SourceDateEpoch.value_or(0);
  const auto use_prelude = [&](const std::set<std::string>& headers, Precompiling when) {
    return cache != nullptr && options.bodies == Bodies::needed &&
           use_precompiled_prelude(compiler_->getInvocation(), command, headers, when, *files, *cache, dependencies);
  };
  // An earlier parse has met these standard headers, so they need not wait to be asked for again.
  const bool moves_headers =
      !options.standard_includes.headers.empty() &&
      use_prelude(options.standard_includes.headers,
                  options.precompiling == Precompiling::never ? Precompiling::never : Precompiling::at_once);
  if (!moves_headers) use_prelude({}, options.precompiling);
  for (const auto& [path, text] : texts)
    compiler_->getPreprocessorOpts().addRemappedFile(path, llvm::MemoryBuffer::getMemBufferCopy(text, path).release());
  compiler_->createDiagnostics(errors_.get(), false);
  auto action = std::make_unique<RelayAction>(listener_);
  if (!compiler_->createTarget() || !action->BeginSourceFile(*compiler_, compiler_->getFrontendOpts().Inputs.front())) {
    return;
  }
  action_ = std::move(action);
  record_preprocessing(compiler_->getPreprocessor(), record_);
  record_.standard_includes.start(compiler_->getPreprocessor(),
                                  moves_headers ? options.standard_includes : StandardIncludes());
  if (compiler_->getTarget().getTriple().isNVPTX())
    pose_as_nvcc(compiler_->getPreprocessor(), options.macros == Macros::nvcc);
  // No flag puts a folder after the system's, and leaves its headers the user's.
  if (const auto folder = compiler_->getFileManager().getOptionalDirectoryRef(kProjectFolder))
    compiler_->getPreprocessor().getHeaderSearchInfo().AddSystemSearchPath({*folder, clang::SrcMgr::C_User, false});
  llvm::consumeError(action_->Execute());  // It has been reported as a diagnostic.
  if (!compiler_->hasASTContext()) return;
  // A walk over the AST would else load the whole prelude, only to pass over it.
  const auto own = ast().getTranslationUnitDecl()->noload_decls();
  ast().setTraversalScope({own.begin(), own.end()});
}

Parser::~Parser() {
  generator_.reset();
  if (action_) action_->EndSourceFile();
}

bool Parser::may_have_skipped_too_much() const {
  return llvm::any_of(events_, [](const Event& event) { return may_have_called_back(*event.declaration); }) &&
         library_may_reach_kernel(ast(), record_);
}

clang::CodeGenerator& Parser::create_generator(llvm::LLVMContext& context) {
  errors_->end_parse();
  // The generator gives up if its diagnostics engine has seen an error, as the parser's may have in host code.
  generator_diagnostics_ = clang::CompilerInstance::createDiagnostics(
      compiler_->getVirtualFileSystem(), compiler_->getDiagnosticOpts(), errors_.get(), false);
  generator_diagnostics_->setSourceManager(&compiler_->getSourceManager());
  generator_diagnostics_->SetArgToStringFn(clang::FormatASTNodeDiagnosticArgument, &ast());
  generator_ = clang::CreateLLVMCodeGen(*generator_diagnostics_, "device", compiler_->getVirtualFileSystemPtr(),
                                        compiler_->getHeaderSearchOpts(), compiler_->getPreprocessorOpts(),
                                        compiler_->getCodeGenOpts(), context);
  generator_->Initialize(ast());
  return *generator_;
}

void Parser::generate_code(Filter is_wanted) {
  // The generator must hear of a function that it loads from the prelude before it has finished.
  listener_ = [&](const Event& event) {
    deliver(event, *generator_, is_wanted);
    return true;
  };
  for (const Event& event : events_) listener_(event);
  generator_->HandleTranslationUnit(ast());
  listener_ = [](const Event&) { return true; };
}

}  // namespace lds
