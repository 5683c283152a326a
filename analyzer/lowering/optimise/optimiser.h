#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <memory>
#include <span>
#include <string>

#include "model/hardware/architecture.h"

namespace lds {

/// Whether it is a kernel with a body.
bool is_kernel(const llvm::Function& function);

bool has_calls_to_inline(const llvm::Module& module);

std::unique_ptr<llvm::TargetMachine> create_target_machine(const llvm::Module& module, const Architecture& target);

/// Optimises as the vendor's compiler does at `level`, and inlines every call that can be.
/// Level 0 only inlines and puts local variables in registers, which leaves each access as it was written.
void optimise(llvm::Module& module, llvm::TargetMachine& machine, unsigned level);

/// A step that may come before `optimise` at any level, for NVIDIA alone. It is explained in helper_inliner.h.
void inline_helpers_as_nvcc(llvm::Module& module, llvm::TargetMachine& machine);

/// The first step of level 0: it inlines all calls and turns local variables into values, and simplifies nothing.
void inline_and_promote(llvm::Module& module, llvm::TargetMachine& machine);

/// Runs passes named as `opt -passes=` takes them.
void run_passes(llvm::Module& module, llvm::TargetMachine* machine, llvm::StringRef pipeline);

}  // namespace lds
