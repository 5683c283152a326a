#pragma once

#include <llvm/IR/Module.h>

#include <memory>
#include <span>
#include <string>

namespace lds {

/// A module with the named kernels and only what they use.
std::unique_ptr<llvm::Module> copy_kernels(const llvm::Module& source, std::span<const std::string> kernels);

/// The instructions of a function and of all that it may call.
std::size_t count_reachable_instructions(const llvm::Function& function);

}  // namespace lds
