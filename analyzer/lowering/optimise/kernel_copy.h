#pragma once

#include <llvm/IR/Module.h>

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace lds {

/// A module with the named kernels and only what they use.
std::unique_ptr<llvm::Module> copy_kernels(const llvm::Module& source, std::span<const std::string> kernels);

/// A function and all that it may call.
std::vector<const llvm::Function*> functions_reached_from(const llvm::Function& function);

}  // namespace lds
