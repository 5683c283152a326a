#include "analyzer/frontend/clang/stand_in_headers.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>

#include <array>

#include "analyzer/frontend/clang/standard_includes.h"
#include "support/embedded_file.h"

namespace lds {

std::span<const EmbeddedFile> stand_in_files();

namespace {

/// A stand-in, and the headers whose place it takes.
struct Aliases {
  std::string_view stand_in;
  std::string_view headers;  ///< Their names, with spaces between.
};

/// HIP's headers are also named without their folder, by builds that have that folder on the include path.
constexpr auto kSdkAliases = std::to_array<Aliases>({
    {"prelude.h", kPreludeHeader},
    {"half.h", "cuda_fp16.h hip/hip_fp16.h hip/amd_detail/amd_hip_fp16.h hip_fp16.h"},
    {"cooperative_groups.h",
     "cooperative_groups.h cooperative_groups/reduce.h cooperative_groups/scan.h hip/hip_cooperative_groups.h "
     "hip/amd_detail/amd_hip_cooperative_groups.h hip_cooperative_groups.h"},

    {"cuda_runtime.h",
     "cuda.h cuda_runtime.h cuda_runtime_api.h cuda_profiler_api.h device_functions.h device_launch_parameters.h "
     "driver_types.h vector_functions.h vector_types.h"},
    {"cuda_bf16.h", "cuda_bf16.h"},
    {"cuda_fp8.h", "cuda_fp8.h"},
    {"cuda_complex.h", "cuComplex.h"},
    {"cuda_math_constants.h", "math_constants.h"},
    {"mma.h", "mma.h beside-toolkit/mma.h"},
    {"pipeline.h", "cuda_pipeline.h cuda_pipeline_primitives.h"},

    {"hip_modules.h", "hip/hip_runtime.h hip/hip_runtime_api.h hip/hip_ext.h hip_runtime.h hip_runtime_api.h"},
    {"hip_runtime.h",
     "hip/channel_descriptor.h hip/device_functions.h hip/driver_types.h hip/hip_common.h hip/hip_profile.h "
     "hip/hip_texture_types.h hip/hip_vector_types.h hip/hip_version.h hip/library_types.h hip/math_functions.h "
     "hip/surface_types.h hip/texture_types.h hip/amd_detail/amd_device_functions.h hip/amd_detail/amd_hip_atomic.h "
     "hip/amd_detail/amd_hip_common.h hip/amd_detail/amd_hip_runtime.h hip/amd_detail/amd_hip_unsafe_atomics.h "
     "hip/amd_detail/amd_hip_vector_types.h hip/amd_detail/amd_math_functions.h hip/amd_detail/amd_warp_functions.h "
     "hip/amd_detail/amd_warp_sync_functions.h hip/amd_detail/device_library_decls.h hip/amd_detail/hip_ldg.h "
     "hip/amd_detail/host_defines.h hip/amd_detail/math_fwd.h"},
    {"hip_bf16.h", "hip/hip_bf16.h hip/amd_detail/amd_hip_bf16.h hip_bf16.h"},
    {"hip_bfloat16.h", "hip/hip_bfloat16.h hip/amd_detail/amd_hip_bfloat16.h hip_bfloat16.h"},
    {"hip_fp8.h", "hip/hip_fp8.h hip/amd_detail/amd_hip_fp8.h hip_fp8.h"},
    {"hip_complex.h", "hip/hip_complex.h hip/amd_detail/amd_hip_complex.h"},
    {"hip_math_constants.h", "hip/hip_math_constants.h hip/amd_detail/amd_hip_math_constants.h"},
    {"hiprtc.h", "hip/hiprtc.h"},
});

constexpr auto kPyTorchAliases = std::to_array<Aliases>({
    {"torch/torch.h",
     "torch/all.h torch/cuda.h torch/extension.h torch/library.h torch/python.h torch/script.h "
     "torch/serialize/tensor.h "
     "torch/torch.h torch/types.h "
     "ATen/ATen.h ATen/AccumulateType.h ATen/Context.h ATen/DeviceGuard.h ATen/Dispatch.h ATen/Dispatch_v2.h "
     "ATen/Functions.h ATen/NativeFunctions.h ATen/NumericUtils.h ATen/OpMathType.h ATen/Tensor.h ATen/TensorUtils.h "
     "ATen/ceil_div.h "
     "ATen/core/Tensor.h ATen/core/TensorAccessor.h ATen/core/TensorBase.h ATen/core/TensorBody.h "
     "ATen/cuda/CUDAContext.h ATen/cuda/Exceptions.h ATen/hip/Exceptions.h ATen/hip/HIPContext.h "
     "ATen/hip/impl/HIPGuardImplMasqueradingAsCUDA.h ATen/hip/impl/HIPStreamMasqueradingAsCUDA.h "
     "c10/core/DeviceGuard.h c10/core/ScalarType.h c10/cuda/CUDAException.h c10/cuda/CUDAFunctions.h "
     "c10/cuda/CUDAGuard.h c10/cuda/CUDAStream.h c10/hip/HIPException.h c10/hip/HIPGuard.h c10/hip/HIPStream.h "
     "c10/macros/Macros.h c10/util/BFloat16.h c10/util/Exception.h c10/util/Float8_e4m3fn.h c10/util/Float8_e4m3fnuz.h "
     "c10/util/Float8_e5m2.h c10/util/Float8_e5m2fnuz.h c10/util/Float8_e8m0fnu.h c10/util/Half.h c10/util/Optional.h "
     "c10/util/complex.h"},
    {"torch/atomics.h",
     "ATen/cuda/Atomic.cuh ATen/cuda/CUDAApplyUtils.cuh ATen/hip/Atomic.cuh THC/THCAtomics.cuh THH/THHAtomics.cuh"},
    {"torch/warp.h", "ATen/cuda/DeviceUtils.cuh ATen/hip/DeviceUtils.cuh THC/THCDeviceUtils.cuh"},
    {"torch/kernel_loop.h", "ATen/cuda/detail/KernelUtils.h ATen/hip/detail/KernelUtils.h"},
});

/// Every release of PyTorch has this header, and no stand-in takes its place.
constexpr std::string_view kSignOfPyTorch = "c10/core/TensorImpl.h";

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

/// The stand-ins come early in the include path, so this looks further on for the real header. Where PyTorch itself is
/// found, no stand-in is used even for a header that it lacks, as the two would clash. The line marker ends this
/// file's status as a system header, which a project's own header would otherwise inherit.
std::string include_unless_found(std::string_view header, std::string_view stand_in) {
  return fmt::format(
      "#if __has_include_next(<{0}>)\n# 1 \"{0}\"\n#include_next <{0}>\n#elif !__has_include(<{1}>)\n{2}#endif\n",
      header, kSignOfPyTorch, shielded_include(stand_in));
}

}  // namespace

llvm::IntrusiveRefCntPtr<llvm::vfs::InMemoryFileSystem> stand_in_headers() {
  auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  const auto add = [&](std::string_view name, std::string_view text) {
    memory->addFile(fmt::format("{}/{}", kStandInFolder, name), 0, llvm::MemoryBuffer::getMemBufferCopy(text));
  };
  for (const EmbeddedFile& file : stand_in_files()) add(file.name, file.text);
  add(kEmptyFile, "");
  for (const std::string_view header : kHeavyStandardHeaders)
    add(fmt::format("{}/{}.h", kStandardFolder, header),
        fmt::format("#pragma clang system_header\n#include <{}>\n", header));
  for (const auto& [stand_in, headers] : kSdkAliases) {
    const std::string text = shielded_include(stand_in);
    for (const llvm::StringRef header : llvm::split(headers, ' ')) add(header, text);
  }
  for (const auto& [stand_in, headers] : kPyTorchAliases) {
    for (const std::string_view header : llvm::split(headers, ' ')) {
      const std::string text = include_unless_found(header, stand_in);
      add(header, text);
      add(fmt::format("{}/{}", kBesideToolkitFolder, header), text);
    }
  }
  return memory;
}

}  // namespace lds
