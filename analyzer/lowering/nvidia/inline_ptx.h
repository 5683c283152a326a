#pragma once

#include "analyzer/lowering/ir/lowered_kernel.h"

namespace lds {

/// Turns a kernel's inline PTX into IR. Plain loads, stores and atomics become LLVM's own, to be listed with the rest.
/// Other uses of shared memory are listed here.
void translate_inline_ptx(LoweredKernel& kernel);

}  // namespace lds
