#pragma once

#include <llvm/ADT/StringRef.h>

#include <span>

#include "analyzer/lowering/amd/amd_backend.h"
#include "analyzer/lowering/ir/lowered_kernel.h"

namespace lds {

/// What a mnemonic such as ds_read2_b32 or ds_load_2addr_b32 means to the bank model.
MemoryInstruction describe_ds_mnemonic(llvm::StringRef mnemonic);

/// Lists and marks the LDS instructions in inline assembly.
void list_amd_assembly(LoweredKernel& kernel);

/// Lists and marks the instructions that the back end chose for `processor`.
void list_ds_instructions(LoweredKernel& kernel, std::span<const DsInstruction> selected, llvm::StringRef processor);

}  // namespace lds
