#pragma once

#include <map>

#include "analyzer/core/array_profile.h"
#include "analyzer/cost/kernel_view.h"
#include "analyzer/evaluate/evaluation.h"

namespace llvm {
class Module;
}

namespace lds {

/// Tries to show that a kernel's indices into some arrays stay within their rows: in a given block, in any grid,
/// and whatever the arguments and the data are. `source` is the IR as Clang emits it.
std::map<ArrayId, RowProof> prove_rows(const llvm::Module& source, const KernelView& view, const Dim3& block,
                                       const std::map<ArrayId, ArrayShape>& arrays, std::int64_t steps);

}  // namespace lds
