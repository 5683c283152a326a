#pragma once

#include <llvm/IR/Function.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/Instruction.h>

#include <map>
#include <optional>
#include <string>

#include "analyzer/lowering/lowered_kernel.h"

namespace lds {

/// The memory that `pointer` leads to. None if that is a thread's own, the arguments', or constant memory.
std::optional<Space> space_of(const llvm::Value& pointer);

/// The shared array that `pointer` leads into, if it is always the same one.
const llvm::GlobalVariable* array_of(const llvm::Value& pointer);

/// The array's name in the source, or nothing for null.
std::string name_of(const llvm::GlobalVariable* array);

/// Where each shared variable of a kernel starts: where the back end put it, or else in the order of declaration,
/// with `extern` arrays last.
std::map<const llvm::GlobalVariable*, std::int64_t> lay_out_shared_memory(const llvm::Function& kernel);

/// The source of an access. If the optimiser left it none, that of the nearest thing to it.
const llvm::DILocation* source_of(const llvm::Instruction& access);

}  // namespace lds
