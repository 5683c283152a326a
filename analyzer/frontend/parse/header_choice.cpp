#include "analyzer/frontend/parse/header_choice.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include "analyzer/cache/file_dependencies.h"
#include "analyzer/frontend/clang/stand_in_headers.h"
#include "analyzer/project/source_tokens.h"
#include "support/input_error.h"

namespace lds {
namespace {

/// The vendors' libraries of device code rest on the inner parts of their runtimes' headers, wherever they are kept.
constexpr auto kDeviceLibraries = std::to_array<llvm::StringLiteral>(
    {"ck/", "ck_tile/", "hipcub/", "rocprim/", "rocwmma/", "cub/", "cuda/", "cute/", "cutlass/", "curand_kernel.h"});

bool starts_with_any(llvm::StringRef name, llvm::ArrayRef<llvm::StringLiteral> starts) {
  return llvm::any_of(starts, [&](llvm::StringRef start) { return name.starts_with(start); });
}

bool includes_any(const std::vector<SourceFile>& files, llvm::function_ref<bool(llvm::StringRef)> is_wanted) {
  return llvm::any_of(files, [&](const SourceFile& file) {
    return llvm::any_of(includes_in(file.text),
                        [&](const IncludeDirective& include) { return is_wanted(include.name); });
  });
}

bool needs_sdk(const ParseInput& input, const std::vector<SourceFile>& files, const Sdk& sdk,
               FileDependencies& dependencies) {
  const bool is_rocm = input.target.vendor == Vendor::amd;
  const auto stand_ins = stand_in_headers();
  const auto is_only_in_rocm = [&](llvm::StringRef name) {
    return is_rocm && !stand_ins->exists(fmt::format("{}/{}", kStandInFolder, name.str())) &&
           llvm::any_of(llvm::concat<const std::string>(sdk.include_folders, input.flags.sdk_folders),
                        [&](const std::string& folder) {
                          return (folder != "/usr/include" || starts_with_any(name, {"hip", "roc"})) &&
                                 dependencies.exists(folder + "/" + name.str());
                        });
  };
  // The stand-ins claim a version of their own, and the user's build has that of the ROCm that it names.
  const auto tests_version = [](const SourceFile& file) { return llvm::StringRef(file.text).contains("HIP_VERSION"); };
  // Only the toolkit has the type of TMA's tensor maps.
  const auto has_tensor_map = [](const SourceFile& file) { return llvm::StringRef(file.text).contains("CUtensorMap"); };
  return (is_rocm ? !sdk.is_distributions && llvm::any_of(files, tests_version)
                  : llvm::any_of(files, has_tensor_map)) ||
         includes_any(files, [&](llvm::StringRef name) {
           return starts_with_any(name, kDeviceLibraries) || is_only_in_rocm(name);
         });
}

}  // namespace

std::vector<HeaderSet> header_sets_for(const ParseInput& input, FileDependencies& dependencies) {
  using enum HeaderSet;
  const std::optional<Sdk> sdk = input.header_choice == HeaderChoice::built_in
                                     ? std::nullopt
                                     : find_sdk(input.dialect, input.target.vendor, input.flags);
  if (input.header_choice == HeaderChoice::installed) {
    if (sdk) return {installed};
    throw InputError("--headers installed: found no SDK that compiles {} for {}; set {} to its folder",
                     input.dialect == Dialect::hip ? "HIP" : "CUDA", input.target.name,
                     input.dialect == Dialect::hip ? "ROCM_PATH" : "CUDA_PATH");
  }
  if (!sdk) return {stand_ins, with_library};
  std::vector<SourceFile> files = included_files(input.file, nullptr, include_folders(input.flags));
  files.push_back(input.file);
  if (needs_sdk(input, files, *sdk, dependencies)) return {installed, with_library};
  // Unlike nvcc, hipcc includes no runtime by itself, so ROCm has nothing for a file that does not ask for one.
  if (input.target.vendor == Vendor::amd &&
      !includes_any(files, [](llvm::StringRef name) { return name.contains_insensitive("hip"); }))
    return {stand_ins, with_library};
  // The bare stand-ins are ten times quicker to read. The vendor's headers come next, as the user's compiler reads
  // those.
  return {stand_ins, installed, with_library};
}

}  // namespace lds
