// What the source says about a kernel's dynamic shared memory, beyond the array that an edit is for.
#pragma once

#include "analyzer/frontend/tiles/constants.h"

namespace lds {

/// The text that gives its size at each launch. It is empty unless an edit of those would be all that it takes to raise
/// the size: there is no launch that was not followed, and no limit that would stay behind.
std::vector<SizeText> find_launch_sizes(const KernelCode& code, Constants& constants, const FunctionUsers& users);

/// Another `extern __shared__` array that the kernel may see in some build. All such arrays are the same memory.
std::optional<Location> find_other_dynamic_array(const KernelCode& code, const FunctionUsers& users,
                                                 const clang::ValueDecl& array);

}  // namespace lds
