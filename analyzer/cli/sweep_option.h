#pragma once

#include <llvm/ADT/StringRef.h>

#include <vector>

#include "analyzer/core/sweep.h"

namespace lds {

/// Adds what one `--sweep NAME=VALUES` says. Throws InputError, also if the sweep would have too many variants.
void read_sweep(llvm::StringRef text, std::vector<SweptName>& swept);

}  // namespace lds
