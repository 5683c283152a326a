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

/// All the shared arrays that `pointer` may lead into. Empty if it may also lead elsewhere, or if that is not known.
std::vector<ArrayId> arrays_behind(const llvm::Value& pointer);

/// Empty for a variable that the AMD back end has made up.
ArrayId id_of(const llvm::GlobalVariable& array);

/// 0 if the launch sets its size.
std::int64_t bytes_of(const llvm::GlobalVariable& array);

/// The name that a variable has in the source.
std::string source_name_of(llvm::StringRef symbol);

/// The shared arrays that a function mentions, or one that it calls.
std::set<ArrayId> arrays_mentioned_by(const llvm::Function& function);

/// The arrays that a back end has packed into one variable, by the name of that. Their starts count from its own.
using PackedArrays = std::map<std::string, std::vector<SharedObject>>;

/// Sets where each shared variable of the kernel starts: where the back end put it, or else in the order of
/// declaration, with `extern` arrays last.
void lay_out_shared_memory(LoweredKernel& lowered, const PackedArrays& packed);

/// The variable that an access at `address` is to, which is one of `arrays` unless that is empty. An access to a single
/// array is to that, even if it runs past its end. Null if there is no such variable.
const SharedObject* object_at(const LoweredKernel& lowered, llvm::ArrayRef<ArrayId> arrays, std::int64_t address);

/// In a kernel that can reach no shared array, whatever might have been an access to one is to global memory.
void rule_out_shared_memory(LoweredKernel& lowered);

/// Gives each of the kernel's instructions the size of its array.
void note_array_sizes(LoweredKernel& lowered);

/// The source of an access. If the optimiser left it none, that of the nearest thing to it.
/// It may be a merged location: see merged_locations.h.
const llvm::DILocation* source_of(const llvm::Instruction& access);

}  // namespace lds
