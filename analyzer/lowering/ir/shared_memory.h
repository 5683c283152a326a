#pragma once

#include <llvm/IR/Function.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/Instruction.h>

#include <optional>
#include <string>

#include "analyzer/lowering/ir/lowered_kernel.h"

namespace lds {

/// The memory that `pointer` leads to. None if that is a thread's own, the arguments', or constant memory.
std::optional<Space> space_of(const llvm::Value& pointer);

/// The shared array that `pointer` leads into, if it is always the same one.
const llvm::GlobalVariable* array_of(const llvm::Value& pointer);

/// The array's name in the source, or nothing for null.
std::string name_of(const llvm::GlobalVariable* array);

/// The names of the shared arrays that a function mentions, or one that it calls.
std::set<std::string> arrays_mentioned_by(const llvm::Function& function);

/// Sets where each shared variable of the kernel starts: where the back end put it, or else in the order of
/// declaration, with `extern` arrays last.
void lay_out_shared_memory(LoweredKernel& lowered);

/// The variable that an access to the array `name` at `address` is to. Null if neither tells.
const SharedObject* object_at(const LoweredKernel& lowered, const std::string& name, std::int64_t address);

/// In a kernel that can reach no shared array, whatever might have been an access to one is to global memory.
void rule_out_shared_memory(LoweredKernel& lowered);

/// Gives each of the kernel's instructions the size of its array.
void note_array_sizes(LoweredKernel& lowered);

/// The source of an access. If the optimiser left it none, that of the nearest thing to it.
const llvm::DILocation* source_of(const llvm::Instruction& access);

}  // namespace lds
