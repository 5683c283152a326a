#pragma once

#include <clang/Frontend/CompilerInvocation.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <set>
#include <string>
#include <vector>

#include "analyzer/cache/cache.h"

namespace lds {

/// When to precompile what the cache lacks. That takes longer than parsing it.
enum class Precompiling : std::uint8_t { at_once, if_asked_again, never };

/// Has `invocation`, which came of `command`, load what precedes the file's first line in precompiled form, and some of
/// kHeavyStandardHeaders with it. That is added to `files`. Returns false and changes nothing if it is not to be had,
/// does not compile cleanly, or draws in a header of the user's.
bool use_precompiled_prelude(clang::CompilerInvocation& invocation, std::vector<std::string> command,
                             const std::set<std::string>& standard_headers, Precompiling when,
                             llvm::vfs::OverlayFileSystem& files, const Cache& cache, FileDependencies& dependencies);

}  // namespace lds
