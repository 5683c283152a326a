#include "analyzer/frontend/clang/stand_in_headers.h"

#include <fmt/format.h>
#include <llvm/Support/MemoryBuffer.h>

#include <array>

#include "support/embedded_file.h"

namespace lds {

std::span<const EmbeddedFile> stand_in_files();

namespace {

struct Alias {
  std::string_view sdk_header;
  std::string_view stand_in;
};

constexpr auto kAliases = std::to_array<Alias>({
    {kPreludeHeader, "prelude.h"},
    {"cuda.h", "cuda_runtime.h"},
    {"cuda_runtime.h", "cuda_runtime.h"},
    {"cuda_runtime_api.h", "cuda_runtime.h"},
    {"cuda_profiler_api.h", "cuda_runtime.h"},
    {"device_functions.h", "cuda_runtime.h"},
    {"device_launch_parameters.h", "cuda_runtime.h"},
    {"driver_types.h", "cuda_runtime.h"},
    {"math_constants.h", "cuda_runtime.h"},
    {"vector_functions.h", "cuda_runtime.h"},
    {"vector_types.h", "cuda_runtime.h"},
    {"cuda_fp16.h", "half.h"},
    {"cuda_bf16.h", "bfloat16.h"},
    {"mma.h", "mma.h"},
    {"beside-toolkit/mma.h", "mma.h"},
    {"cooperative_groups.h", "cooperative_groups.h"},
    {"cooperative_groups/reduce.h", "cooperative_groups.h"},
    {"cuda_pipeline.h", "pipeline.h"},
    {"cuda_pipeline_primitives.h", "pipeline.h"},
    {"hip/hip_cooperative_groups.h", "cooperative_groups.h"},
    {"hip/hip_runtime.h", "hip_runtime.h"},
    {"hip/hip_ext.h", "hip_runtime.h"},
    {"hip/hip_runtime_api.h", "hip_runtime.h"},
    {"hip/hip_vector_types.h", "hip_runtime.h"},
    {"hip/hip_version.h", "hip_runtime.h"},
    {"hip/device_functions.h", "hip_runtime.h"},
    {"hip/math_functions.h", "hip_runtime.h"},
    {"hip/hip_fp16.h", "half.h"},
    {"hip/hip_bf16.h", "bfloat16.h"},
    {"hip/hip_bfloat16.h", "bfloat16.h"},
});

/// Users define macros such as N and T, which the stand-ins have as template parameters.
std::string shielded_include(std::string_view stand_in) {
  std::string before;
  std::string after;
  for (char name = 'A'; name <= 'Z'; ++name) {
    before += fmt::format("#pragma push_macro(\"{0}\")\n#undef {0}\n", name);
    after += fmt::format("#pragma pop_macro(\"{}\")\n", name);
  }
  return fmt::format("#pragma clang system_header\n{}#include \"{}/lds/{}\"\n{}", before, kStandInFolder, stand_in,
                     after);
}

}  // namespace

llvm::IntrusiveRefCntPtr<llvm::vfs::InMemoryFileSystem> stand_in_headers() {
  auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  const auto add = [&](std::string_view name, std::string_view text) {
    memory->addFile(fmt::format("{}/{}", kStandInFolder, name), 0, llvm::MemoryBuffer::getMemBufferCopy(text));
  };
  for (const EmbeddedFile& file : stand_in_files()) add(file.name, file.text);
  add(kEmptyFile, "");
  for (const Alias& alias : kAliases) add(alias.sdk_header, shielded_include(alias.stand_in));
  return memory;
}

}  // namespace lds
