#pragma once

#include <llvm/ADT/IntrusiveRefCntPtr.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <string_view>

namespace lds {

/// Where the headers that stand in for the vendors' SDKs appear to be.
inline constexpr std::string_view kStandInFolder = "/lds-lint-built-in";

/// Within it, what comes before the first line of a file.
inline constexpr std::string_view kPreludeHeader = "lds-prelude.h";

/// Within it, a source with no text.
inline constexpr std::string_view kEmptyFile = "empty.cu";

/// Within it, those that are used even beside a toolkit's own headers.
inline constexpr std::string_view kBesideToolkitFolder = "beside-toolkit";

/// Within it, a header for each of kHeavyStandardHeaders that only includes that. `-include` would look for those
/// themselves in the working folder first.
inline constexpr std::string_view kStandardFolder = "standard";

/// A file system that has nothing but the stand-in headers.
llvm::IntrusiveRefCntPtr<llvm::vfs::InMemoryFileSystem> stand_in_headers();

}  // namespace lds
