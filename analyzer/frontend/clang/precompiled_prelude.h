#pragma once

#include <clang/Frontend/CompilerInvocation.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <string>
#include <vector>

#include "analyzer/cache/cache.h"

namespace lds {

/// Has `invocation`, which came of `command`, load what precedes the file's first line in precompiled form. That is
/// added to `files`. Nothing changes if it does not compile cleanly, or draws in a header of the user's.
void use_precompiled_prelude(clang::CompilerInvocation& invocation, std::vector<std::string> command,
                             llvm::vfs::OverlayFileSystem& files, const Cache& cache, FileDependencies& dependencies);

}  // namespace lds
