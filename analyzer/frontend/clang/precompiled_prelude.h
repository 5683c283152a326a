#pragma once

#include <clang/Frontend/CompilerInvocation.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <string>
#include <vector>

#include <set>
#include "analyzer/cache/cache.h"

namespace lds {

/// Has `invocation` read some of kHeavyStandardHeaders as part of the prelude. Their own #include then costs nothing.
void add_to_prelude(clang::CompilerInvocation& invocation, const std::set<std::string>& standard_headers);

/// Has `invocation`, which came of `command`, load what precedes the file's first line in precompiled form. That is
/// added to `files`. Nothing changes if it does not compile cleanly, or draws in a header of the user's.
void use_precompiled_prelude(clang::CompilerInvocation& invocation, std::vector<std::string> command,
                             llvm::vfs::OverlayFileSystem& files, const Cache& cache, FileDependencies& dependencies);

}  // namespace lds
