#include "analyzer/project/cuda_toolkit.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

namespace lds {
namespace {

std::string likeliest_folder() {
  for (const char* variable : {"CUDA_PATH", "CUDA_HOME"}) {
    if (const std::optional<std::string> folder = llvm::sys::Process::GetEnv(variable)) return *folder;
  }
  llvm::SmallString<128> nvcc;
  const auto on_path = llvm::sys::findProgramByName("nvcc");
  if (!on_path || llvm::sys::fs::real_path(*on_path, nvcc)) return "/usr/local/cuda";
  return llvm::sys::path::parent_path(llvm::sys::path::parent_path(nvcc)).str();
}

}  // namespace

std::optional<std::string> find_cuda_toolkit() {
  std::string folder = likeliest_folder();
  return llvm::sys::fs::exists(folder + "/include/cuda_runtime.h") ? std::optional(std::move(folder)) : std::nullopt;
}

}  // namespace lds
