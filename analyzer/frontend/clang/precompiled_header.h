#pragma once

// What the precompiled prelude and the preamble have in common: writing a header to memory, and loading it from there.

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Serialization/ASTWriter.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <memory>
#include <string>
#include <string_view>

namespace lds {

class HeaderWriter : public clang::PCHGenerator {
 public:
  HeaderWriter(clang::CompilerInstance& compiler, const std::string& path, bool allows_errors);

  /// Empty until the parse has ended, and if it has had an error that is not allowed.
  std::string_view bytes() const;

  clang::ASTWriter& writer() { return getWriter(); }

  bool shouldSkipFunctionBody(clang::Decl* function) override;
};

/// Adds the header to `files`, and has `invocation` load it in place of its macros. `storage` is what holds the
/// `bytes`, and it then lives as long as `files`.
void load_precompiled_header(const std::string& path, std::string_view bytes,
                             std::unique_ptr<llvm::MemoryBuffer> storage, clang::CompilerInvocation& invocation,
                             llvm::vfs::OverlayFileSystem& files);

}  // namespace lds
