#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <string>

namespace lds {

/// Adds the bodies of the CUDA toolkit's device functions, such as min and __popc, that `module` calls.
void link_device_library(llvm::Module& module, const std::string& toolkit, llvm::vfs::FileSystem& files);

}  // namespace lds
