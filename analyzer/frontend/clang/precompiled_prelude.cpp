#include "analyzer/frontend/clang/precompiled_prelude.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Sema/Sema.h>
#include <fmt/format.h>

#include "analyzer/cache/serialise.h"
#include "analyzer/frontend/clang/clang_command.h"
#include "analyzer/frontend/clang/precompiled_header.h"
#include "analyzer/frontend/clang/preprocessor_record.h"
#include "analyzer/frontend/clang/source_file_system.h"
#include "analyzer/frontend/clang/stand_in_headers.h"

namespace lds {
namespace {

const std::string kEmptySource = fmt::format("{}/{}", kStandInFolder, kEmptyFile);
const std::string kStandardPrefix = fmt::format("{}/{}/", kStandInFolder, kStandardFolder);
const std::string kPrecompiled = fmt::format("{}.pch", kStandInFolder);

/// The user's own -include files come after these.
auto end_of_prelude(const std::vector<std::string>& includes) {
  return llvm::find_if_not(includes, [](const std::string& name) {
    return name.starts_with(kStandInFolder) || name == "__clang_cuda_runtime_wrapper.h";
  });
}

class PreludeWriter : public HeaderWriter {
 public:
  explicit PreludeWriter(clang::CompilerInstance& compiler)
      : HeaderWriter(compiler, kPrecompiled, /*allows_errors=*/false), compiler_(compiler) {}

  void HandleTranslationUnit(clang::ASTContext& ast) override {
    // Each later parse would load all these functions, for diagnostics that are not stored anyway.
    compiler_.getSema().DeclsToCheckForDeferredDiags.clear();
    HeaderWriter::HandleTranslationUnit(ast);
  }

 private:
  clang::CompilerInstance& compiler_;
};

class PrecompileAction : public clang::ASTFrontendAction {
 public:
  /// Empty if it cannot stand in for the text.
  std::string product() const {
    const bool is_ours =
        llvm::all_of(record_.files, [](const std::string& file) { return file.starts_with(kStandInFolder); });
    return is_ours && record_.missing_headers.empty() ? std::string(writer_->bytes()) : "";
  }

 protected:
  clang::TranslationUnitKind getTranslationUnitKind() override { return clang::TU_Prefix; }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*file*/) override {
    record_preprocessing(compiler.getPreprocessor(), record_);
    auto writer = std::make_unique<PreludeWriter>(compiler);
    writer_ = writer.get();
    return writer;
  }

 private:
  const PreludeWriter* writer_ = nullptr;
  PreprocessorRecord record_;
};

/// `includes` are the first of those that the invocation reads before the file.
std::string precompile(const clang::CompilerInvocation& invocation, const std::vector<std::string>& command,
                       const std::vector<std::string>& includes, FileDependencies& dependencies) {
  clang::CompilerInstance compiler(std::make_shared<clang::CompilerInvocation>(invocation));
  compiler.setVirtualFileSystem(
      source_file_system([](const std::string&) { return std::nullopt; }, dependencies, command));
  compiler.createDiagnostics(new clang::IgnoringDiagConsumer, /*ShouldOwnClient=*/true);
  compiler.getLangOpts().PCHInstantiateTemplates = true;
  compiler.getPreprocessorOpts().Includes = includes;
  clang::FrontendInputFile& input = compiler.getFrontendOpts().Inputs.front();
  input = {kEmptySource, input.getKind()};

  PrecompileAction action;
  if (!compiler.createTarget() || !action.BeginSourceFile(compiler, input)) return "";
  llvm::consumeError(action.Execute());
  std::string product = action.product();
  action.EndSourceFile();
  return product;
}

bool was_asked_for(const std::string& key, const Cache& cache) {
  const bool is_known = cache.find("asked for " + key).has_value();
  if (!is_known) cache.keep("asked for " + key, "");
  return is_known;
}

}  // namespace

bool use_precompiled_prelude(clang::CompilerInvocation& invocation, std::vector<std::string> command,
                             const std::set<std::string>& standard_headers, Precompiling when,
                             llvm::vfs::OverlayFileSystem& files, const Cache& cache, FileDependencies& dependencies) {
  command.back() = kEmptySource;
  // The driver has found the system's headers by now.
  std::vector<std::string> folders;
  for (const auto& entry : invocation.getHeaderSearchOpts().UserEntries) folders.push_back(entry.Path);
  clang::PreprocessorOptions& options = invocation.getPreprocessorOpts();
  std::vector<std::string> includes(options.Includes.cbegin(), end_of_prelude(options.Includes));
  const std::ptrdiff_t own_count = std::ssize(includes);
  // A file that the user's flags include may configure the library.
  if (!standard_headers.empty() && includes.size() != options.Includes.size()) return false;
  for (const std::string& header : standard_headers) includes.push_back(fmt::format("{}{}.h", kStandardPrefix, header));

  const std::string key = to_bytes(command, folders, clang_environment(), includes);
  std::optional<Cache::Entry> entry = cache.find(key);
  if (!entry) {
    if (when == Precompiling::never || (when == Precompiling::if_asked_again && !was_asked_for(key, cache)))
      return false;
    entry.emplace();
    entry->file = llvm::MemoryBuffer::getMemBufferCopy(precompile(invocation, command, includes, entry->dependencies));
    entry->value = entry->file->getBuffer();
    cache.keep(key, entry->value, entry->dependencies);
  }
  if (entry->value.empty()) return false;
  dependencies.add(entry->dependencies);

  load_precompiled_header(kPrecompiled, entry->value, std::move(entry->file), invocation, files);
  options.Includes.erase(options.Includes.begin(), options.Includes.begin() + own_count);
  return true;
}

}  // namespace lds
