#pragma once

#include <llvm/IR/Instruction.h>

#include <cstdint>
#include <vector>

#include "analyzer/lowering/function_analyses.h"
#include "analyzer/lowering/lowered_kernel.h"

namespace lds {

/// Some bytes that an IR instruction reads or writes in one go.
struct Transfer {
  llvm::Instruction* instruction = nullptr;
  llvm::Value* pointer = nullptr;
  std::int64_t offset = 0;
  unsigned bytes = 0;
  bool writes = false;
  Space space = Space::shared;
  std::vector<const llvm::DILocation*> sources;
};

enum class Merging : std::uint8_t {
  as_written,  ///< Only the parts of one source access, by their declared alignment.
  declared,    ///< Any neighbours, by their declared alignment.
  ptxas,       ///< In shared memory, also by the alignment that follows from its layout.
};

/// Whether `instruction` is a load, a store, or a copy or fill that is short enough to be done without a loop.
bool is_plain_transfer(const llvm::Instruction& instruction);

/// The loads and stores that the target issues for the plain transfers of a block.
std::vector<Transfer> merge_transfers(llvm::BasicBlock& block, FunctionAnalyses& analyses, const LoweredKernel& kernel,
                                      Merging merging);

}  // namespace lds
