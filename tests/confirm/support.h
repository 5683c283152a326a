#pragma once

#include <fmt/format.h>
#include <llvm/Support/Program.h>

#include <filesystem>
#include <iostream>

#include "tests/support/files.h"

namespace lds::test {

/// CTest shows a test that prints this as skipped.
inline bool lacks_nvcc() {
  const bool lacks = !llvm::sys::findProgramByName("nvcc") || !llvm::sys::findProgramByName("nvdisasm");
  if (lacks) std::cout << "SKIPPED: this needs nvcc and nvdisasm on the PATH\n";
  return lacks;
}

inline std::string write_script(const ScratchFolder& folder, const std::string& name, const std::string& body) {
  const std::string path = folder.write(name, "#!/bin/sh\n" + body + "\n");
  std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  return path;
}

/// Clang's own driver and back end, with the stand-in headers in place of ROCm's.
inline std::string write_clang_as_hipcc(const ScratchFolder& folder, unsigned wave_size) {
  std::filesystem::create_directories(folder.path() / "rocm/hip");
  folder.write("rocm/hip/hip_runtime.h", "");
  return write_script(folder, "hipcc",
                      fmt::format("exec '{}' -nogpuinc -nogpulib -D__LDS_WAVE_SIZE={} -isystem '{}' -isystem '{}' "
                                  "-include lds/prelude.h \"$@\"",
                                  LDS_CLANG, wave_size, project_path("analyzer/frontend/clang/stand_ins").string(),
                                  (folder.path() / "rocm").string()));
}

}  // namespace lds::test
