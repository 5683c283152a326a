#include "analyzer/frontend/clang/preamble_writer.h"

#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Sema/Sema.h>
#include <fmt/format.h>
#include <llvm/Support/Path.h>

#include "analyzer/frontend/clang/preamble_notes.h"
#include "analyzer/frontend/clang/precompiled_header.h"
#include "analyzer/frontend/clang/stand_in_headers.h"

namespace lds {
namespace {

namespace vfs = llvm::vfs;

constexpr llvm::StringLiteral kOpeningName = "<lds-lint preamble>";

/// Clang would write each header's path from the root, and a report must name it as the parse has found it.
class PathsAsFound : public vfs::OverlayFileSystem {
 public:
  using OverlayFileSystem::OverlayFileSystem;

  std::error_code makeAbsolute(llvm::SmallVectorImpl<char>& /*path*/) const override { return {}; }
};

bool has_pushed_macros(const clang::Preprocessor& preprocessor);

/// Clang has no public way to ask that, but an explicit instantiation may name a private member.
template <auto kPushedMacros>
struct PushedMacros {
  friend bool has_pushed_macros(const clang::Preprocessor& preprocessor) {
    return !(preprocessor.*kPushedMacros).empty();
  }
};
template struct PushedMacros<&clang::Preprocessor::PragmaPushMacroInfo>;

class BaseFileWatch : public clang::PPCallbacks {
 public:
  explicit BaseFileWatch(bool& is_used) : is_used_(is_used) {}

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& /*macro*/, clang::SourceRange /*range*/,
                    const clang::MacroArgs* /*arguments*/) override {
    is_used_ |= name.getIdentifierInfo()->isStr("__BASE_FILE__");
  }

 private:
  bool& is_used_;
};

class PreambleWriter : public HeaderWriter {
 public:
  PreambleWriter(clang::CompilerInstance& compiler, std::function<bool()> can_replace_text)
      : HeaderWriter(compiler, preamble_path(), /*allows_errors=*/true),
        compiler_(compiler),
        can_replace_text_(std::move(can_replace_text)) {}

  void HandleTranslationUnit(clang::ASTContext& ast) override {
    if (!can_replace_text_()) return;
    // Each later parse would load all these functions, to look for deferred errors in those that must be emitted.
    clang::Sema& sema = compiler_.getSema();
    sema.DeclsToCheckForDeferredDiags.remove_if([&](const clang::Decl* declaration) {
      const clang::FunctionDecl* function = declaration->getAsFunction();
      return function != nullptr && ast.getSourceManager().isInSystemHeader(function->getLocation()) &&
             sema.getEmissionStatus(function, /*Final=*/true) != clang::Sema::FunctionEmissionStatus::Emitted;
    });
    // Once it is loaded, the last entry of the source manager is a byte too long. If that were a macro's expansion, its
    // end could not be found, so it is an empty buffer.
    ast.getSourceManager().createFileID(llvm::MemoryBuffer::getMemBuffer(""), clang::SrcMgr::C_System);
    HeaderWriter::HandleTranslationUnit(ast);
  }

 private:
  clang::CompilerInstance& compiler_;
  std::function<bool()> can_replace_text_;
};

class PreambleAction : public clang::ASTFrontendAction {
 public:
  explicit PreambleAction(const ErrorCollector& errors) : errors_(errors) {}

  /// Returns the precompiled header, and fills in the rest of the trailer. It is empty if the header cannot stand in
  /// for the text.
  std::string run(clang::CompilerInstance& compiler, CompilerMacros macros, PreambleTrailer& trailer) {
    if (!compiler.createTarget() || !BeginSourceFile(compiler, compiler.getFrontendOpts().Inputs.front())) return "";
    nvcc_macros_ = set_up_preprocessor(compiler, macros, record_, nullptr);
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<BaseFileWatch>(uses_base_file_));
    llvm::consumeError(Execute());
    std::string header(writer_->bytes());
    if (!header.empty())
      trailer.notes = take_preamble_notes(compiler, writer_->writer(), {record_, errors_.errors(), events_});
    trailer.users_files = record_.files;
    EndSourceFile();
    return header;
  }

 protected:
  clang::TranslationUnitKind getTranslationUnitKind() override { return clang::TU_Prefix; }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*file*/) override {
    auto writer = std::make_unique<PreambleWriter>(compiler, [this] { return can_replace_text(); });
    writer_ = writer.get();
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(std::make_unique<EventRelay>(listener_));
    consumers.push_back(std::move(writer));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

 private:
  /// These are the cases of preamble_notes.h in which there is no preamble.
  bool can_replace_text() const {
    const clang::CompilerInstance& compiler = getCompilerInstance();
    const auto is_of_opening = [&](const CompileError& error) {
      return error.ends_the_parse || error.failure.location.file.ends_with(kOpeningName) ||
             llvm::any_of(error.locations, [&](clang::SourceLocation at) {
               return compiler.getSourceManager().isWrittenInMainFile(at);
             });
    };
    return nvcc_macros_.take_back() && !has_pushed_macros(compiler.getPreprocessor()) &&
           compiler.getSema().PragmaAttributeStack.empty() && !uses_base_file_ &&
           llvm::none_of(errors_.errors(), is_of_opening);
  }

  const ErrorCollector& errors_;
  PreprocessorRecord record_;
  std::vector<ParseEvent> events_;
  ParseListener listener_ = [this](const ParseEvent& event) {
    events_.push_back(event);
    return true;
  };
  NvccMacros nvcc_macros_;
  bool uses_base_file_ = false;
  PreambleWriter* writer_ = nullptr;
};

}  // namespace

std::string preamble_path() { return fmt::format("{}-preamble.pch", kStandInFolder); }

std::string path_of_opening(llvm::StringRef source) {
  return (source.drop_back(llvm::sys::path::filename(source).size()) + kOpeningName).str();
}

std::optional<WrittenPreamble> write_preamble(const ParserInput& input, const OpeningIncludes& opening,
                                              const clang::CompilerInvocation& invocation, llvm::StringRef prelude,
                                              FileDependencies& dependencies) {
  PreambleTrailer trailer;
  const auto find_header = [&](const std::string& name) {
    return trailer.headers_sought.emplace_back(name, input.find_header(name)).second;
  };
  clang::CompilerInstance compiler(std::make_shared<clang::CompilerInvocation>(invocation));
  clang::PreprocessorOptions& options = compiler.getPreprocessorOpts();
  auto files = llvm::makeIntrusiveRefCnt<PathsAsFound>(source_file_system(find_header, dependencies, input.command));
  if (!prelude.empty()) {
    load_precompiled_header(options.ImplicitPCHInclude, prelude, llvm::MemoryBuffer::getMemBuffer(""),
                            compiler.getInvocation(), *files);
  }
  compiler.setVirtualFileSystem(files);
  ErrorCollector errors(compiler, input.command.back());
  compiler.createDiagnostics(&errors, /*ShouldOwnClient=*/false);

  clang::FrontendInputFile& source = compiler.getFrontendOpts().Inputs.front();
  source = {path_of_opening(input.command.back()), source.getKind()};
  options.addRemappedFile(source.getFile(), llvm::MemoryBuffer::getMemBufferCopy(opening.text()).release());
  for (const auto& [path, text] : input.texts) {
    if (path != input.command.back())
      options.addRemappedFile(path, llvm::MemoryBuffer::getMemBufferCopy(text, path).release());
  }
  std::string header = PreambleAction(errors).run(compiler, input.macros, trailer);
  if (header.empty()) return std::nullopt;
  return WrittenPreamble{std::move(header), std::move(trailer)};
}

}  // namespace lds
