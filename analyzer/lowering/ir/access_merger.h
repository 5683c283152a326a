#pragma once

#include <cstdint>
#include <vector>

#include "analyzer/lowering/ir/access_splitter.h"
#include "analyzer/lowering/ir/lowered_kernel.h"

namespace lds {

enum class Merging : std::uint8_t {
  as_written,  ///< Only the parts of one source access, by their declared alignment.
  declared,    ///< Any neighbours, by their declared alignment, as nvcc's front end does.
  ptxas,       ///< And then again in shared memory, by the alignment that follows from its layout.
};

/// The loads and stores that the target issues for the plain transfers of a block. docs/instructions.md has the rules.
std::vector<Transfer> merge_transfers(llvm::BasicBlock& block, llvm::ScalarEvolution& evolution,
                                      const LoweredKernel& kernel, Merging merging);

}  // namespace lds
