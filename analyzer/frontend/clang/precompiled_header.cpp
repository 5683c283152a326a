#include "analyzer/frontend/clang/precompiled_header.h"

#include <clang/Lex/PreprocessorOptions.h>

#include "analyzer/frontend/clang/skipped_bodies.h"

namespace lds {

HeaderWriter::HeaderWriter(clang::CompilerInstance& compiler, const std::string& path, bool allows_errors)
    : PCHGenerator(compiler.getPreprocessor(), compiler.getModuleCache(), path, "",
                   std::make_shared<clang::PCHBuffer>(), compiler.getCodeGenOpts(), {}, allows_errors,
                   /*IncludeTimestamps=*/false) {}

std::string_view HeaderWriter::bytes() const {
  return isComplete() ? std::string_view(getPCH().data(), getPCH().size()) : "";
}

bool HeaderWriter::shouldSkipFunctionBody(clang::Decl* function) { return has_needless_body(*function); }

void load_precompiled_header(const std::string& path, std::string_view bytes,
                             std::unique_ptr<llvm::MemoryBuffer> storage, clang::CompilerInvocation& invocation,
                             llvm::vfs::OverlayFileSystem& files) {
  auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  memory->addFileNoOwn(path, 0, {bytes, path});
  memory->addFile(path + ".storage", 0, std::move(storage));
  files.pushOverlay(memory);

  clang::PreprocessorOptions& options = invocation.getPreprocessorOpts();
  options.ImplicitPCHInclude = path;
  // The cache has checked the entry's dependencies, which is more than Clang would do.
  options.DisablePCHOrModuleValidation = clang::DisableValidationForModuleKind::PCH;
  options.AllowPCHWithCompilerErrors = true;
  options.Macros.clear();  // They are in it, as its text has left them.
}

}  // namespace lds
