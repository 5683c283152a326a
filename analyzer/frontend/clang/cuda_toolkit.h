#pragma once

#include <optional>
#include <string>

namespace llvm {
class Module;
namespace vfs {
class FileSystem;
}
}  // namespace llvm

namespace lds {

/// The folder that CUDA_PATH or CUDA_HOME names, else that of the nvcc on the PATH, else /usr/local/cuda.
/// None if it holds no toolkit.
std::optional<std::string> find_cuda_toolkit();

/// Adds the bodies of the toolkit's device functions, such as min and __popc, that `module` calls.
void link_device_library(llvm::Module& module, const std::string& toolkit, llvm::vfs::FileSystem& files);

}  // namespace lds
