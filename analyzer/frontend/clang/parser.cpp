#include "analyzer/frontend/clang/parser.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTDiagnostic.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/DeclGroup.h>
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/MemoryBuffer.h>

#include "analyzer/frontend/clang/lambda_numbers.h"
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

void deliver(const ParseEvent& event, clang::ASTConsumer& generator, Parser::Filter is_wanted) {
  clang::Decl& declaration = *event.declaration;
  switch (event.kind) {
    case ParseEvent::Kind::top_level:
      align_casts_as_nvcc(declaration);
      hand_over(declaration, generator, is_wanted);
      break;
    case ParseEvent::Kind::inline_function:
      if (is_wanted(declaration)) generator.HandleTopLevelDecl(clang::DeclGroupRef(&declaration));
      break;
    case ParseEvent::Kind::static_member:
      if (is_wanted(declaration))
        generator.HandleCXXStaticMemberVarInstantiation(llvm::cast<clang::VarDecl>(&declaration));
      break;
  }
}

class RelayAction : public clang::ASTFrontendAction {
 public:
  explicit RelayAction(const ParseListener& listener) : listener_(listener) {}

 protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& /*compiler*/,
                                                        llvm::StringRef /*file*/) override {
    return std::make_unique<EventRelay>(listener_);
  }

 private:
  const ParseListener& listener_;
};

}  // namespace

Parser::Parser(const ParserInput& input, FileDependencies& dependencies, const Cache* cache, const Options& options)
    : stops_for_sdk_(options.stops_for_sdk),
      listener_([this](const ParseEvent& event) {
        events_.push_back(event);
        return !has_stopped() && !standard_includes_.has_diverged();
      }),
      compiler_(std::make_unique<clang::CompilerInstance>()) {
  errors_ = std::make_unique<ErrorCollector>(*compiler_, input.command.back());
  const auto files = source_file_system(input.find_header, dependencies, input.command);
  compiler_->setVirtualFileSystem(files);
  if (!create_invocation(input.command, options)) return;

  std::optional<Preamble> preamble;
  StandardIncludes moved;
  if (cache != nullptr && options.bodies == Bodies::needed)
    moved = load_precompiled(preamble.emplace(input, *cache), options, {input.command, *files, *cache, dependencies});
  for (const auto& [path, text] : input.texts)
    compiler_->getPreprocessorOpts().addRemappedFile(path, llvm::MemoryBuffer::getMemBufferCopy(text, path).release());
  compiler_->createDiagnostics(errors_.get(), false);
  auto action = std::make_unique<RelayAction>(listener_);
  if (!compiler_->createTarget() || !action->BeginSourceFile(*compiler_, compiler_->getFrontendOpts().Inputs.front())) {
    return;
  }
  action_ = std::move(action);
  RestoredPreamble restored = preamble && has_preamble_ ? preamble->restore(*compiler_) : RestoredPreamble();
  record_ = std::move(restored.notes.record);
  errors_->start_with(std::move(restored.notes.errors));
  events_.insert(events_.begin(), restored.notes.events.begin(), restored.notes.events.end());
  if (!has_preamble_) standard_includes_.start(compiler_->getPreprocessor(), std::move(moved));
  set_up_preprocessor(*compiler_, input.macros, record_, has_preamble_ ? nullptr : &standard_includes_);
  llvm::consumeError(action_->Execute());  // It has been reported as a diagnostic.
  if (!compiler_->hasASTContext()) return;
  limit_traversal(std::move(restored.top_level));
  if (preamble && options.precompiling != Precompiling::never && errors_->fatal_error() == nullptr && !has_stopped() &&
      standard_includes_.has_matched())
    preamble->offer(compiler_->getSourceManager(), record_);
}

StandardIncludes Parser::load_precompiled(Preamble& preamble, const Options& options, const Store& store) {
  clang::CompilerInvocation& invocation = compiler_->getInvocation();
  const auto use_prelude = [&](const std::set<std::string>& headers, Precompiling when) {
    return use_precompiled_prelude(invocation, store.command, headers, when, store.files, store.cache,
                                   store.dependencies);
  };
  const bool may_precompile = options.precompiling != Precompiling::never;
  if (preamble.is_offered()) {
    const clang::CompilerInvocation plain = invocation;
    use_prelude({}, options.precompiling);
    has_preamble_ = preamble.load(invocation, store.files, may_precompile, store.dependencies);
    if (has_preamble_) return {};
    invocation = plain;
  }
  // An earlier parse has met these standard headers, so they need not wait to be asked for again.
  if (!options.standard_includes.headers.empty() &&
      use_prelude(options.standard_includes.headers, may_precompile ? Precompiling::at_once : Precompiling::never))
    return options.standard_includes;
  use_prelude({}, options.precompiling);
  return {};
}

bool Parser::create_invocation(const std::vector<std::string>& command, const Options& options) {
  clang::DiagnosticOptions driver_options;
  const auto invocation =
      clang::createInvocation(llvm::map_to_vector(command, [](const std::string& word) { return word.c_str(); }),
                              {.Diags = clang::CompilerInstance::createDiagnostics(
                                   compiler_->getVirtualFileSystem(), driver_options, errors_.get(), false),
                               .VFS = compiler_->getVirtualFileSystemPtr()});
  if (!invocation || errors_->fatal_error() != nullptr) return false;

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
  return true;
}

/// A walk over the AST would else load the whole prelude, only to pass over it.
void Parser::limit_traversal(std::vector<clang::Decl*> restored) const {
  llvm::append_range(restored, ast().getTranslationUnitDecl()->noload_decls());
  ast().setTraversalScope(restored);
}

Parser::~Parser() {
  generator_.reset();
  if (action_) action_->EndSourceFile();
}

bool Parser::may_have_skipped_too_much() const {
  return llvm::any_of(events_, [](const ParseEvent& event) { return may_have_called_back(*event.declaration); }) &&
         library_may_reach_kernel(ast(), record_);
}

clang::CodeGenerator& Parser::create_generator(llvm::LLVMContext& context) {
  errors_->end_parse();
  renumber_lambdas(ast());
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
  listener_ = [&](const ParseEvent& event) {
    deliver(event, *generator_, is_wanted);
    return true;
  };
  for (const ParseEvent& event : events_) listener_(event);
  generator_->HandleTranslationUnit(ast());
  listener_ = [](const ParseEvent&) { return true; };
}

}  // namespace lds
