#include "analyzer/frontend/compile_flags.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Regex.h>

#include <array>

#include "analyzer/frontend/stand_in_headers.h"
#include "model/input_error.h"

namespace lds {
namespace {

/// Flags that say nothing about the device code's memory accesses.
constexpr llvm::StringLiteral kIgnoredSwitches =
    "^(-c|-g|-w|-MM?D|-MP|-m64|-pthread|-W.*|-f[a-z].*|-fPI[CE]|-[lL].+|--?(lineinfo|generate-line-info|use_fast_math|"
    "dc|"
    "rdc=.*|expt-.*|extended-lambda|forward-unknown-to-host-compiler)|-munsafe-fp-atomics|-mno-wavefrontsize64)$";
constexpr auto kIgnoredOptions = std::to_array<llvm::StringLiteral>(
    {"-o", "-x", "-MF", "-MT", "-mllvm", "-Xcompiler", "-ccbin", "-maxrregcount", "--maxrregcount"});
constexpr auto kPreprocessorOptions =
    std::to_array<llvm::StringLiteral>({"-isystem", "-iquote", "-include", "-I", "-D", "-U"});
constexpr auto kArchitectureOptions = std::to_array<llvm::StringLiteral>(
    {"-arch", "--gpu-architecture", "--offload-arch", "--cuda-gpu-arch", "-gencode", "--generate-code"});

class FlagReader {
 public:
  explicit FlagReader(std::span<const std::string> words) : words_(words) {}

  CompileFlags read() {
    while (!words_.empty()) read_one(take());
    return flags_;
  }

 private:
  llvm::StringRef take() {
    const llvm::StringRef word = words_.front();
    words_ = words_.subspan(1);
    return word;
  }

  /// The value of `name`, whether it is written `-Ivalue`, `-name=value` or `-name value`.
  std::optional<std::string> value_of(llvm::StringRef word, llvm::StringRef name) {
    if (!word.consume_front(name)) return std::nullopt;
    if (word.empty() && !words_.empty()) return take().str();
    if (!word.consume_front("=") && !word.empty() && name.size() > 2 && name != "-isystem") return std::nullopt;
    if (word.empty()) throw InputError("the compiler flag '{}' needs a value", name.str());
    return word.str();
  }

  void read_architecture(llvm::StringRef value) {
    value.consume_front("arch=");
    if (!flags_.architecture && value != "native") flags_.architecture = value.split(',').first.str();
  }

  bool read_option(llvm::StringRef word) {
    for (const llvm::StringRef name : kPreprocessorOptions) {
      if (const auto value = value_of(word, name)) {
        llvm::append_values(flags_.preprocessor, name.str(), *value);
        return true;
      }
    }
    for (const llvm::StringRef name : kArchitectureOptions) {
      if (const auto value = value_of(word, name)) {
        read_architecture(*value);
        return true;
      }
    }
    if (const auto value = value_of(word.starts_with("--") ? word.drop_front() : word, "-std")) {
      flags_.preprocessor.push_back("-std=" + *value);
      return true;
    }
    return llvm::any_of(kIgnoredOptions, [&](llvm::StringRef name) { return value_of(word, name).has_value(); });
  }

  void read_one(llvm::StringRef word) {
    if (llvm::Regex("^-O[0-3]$").match(word)) {
      flags_.optimisation_level = word[2] - '0';
    } else if (word == "-G" || word == "--device-debug") {
      flags_.device_debug = true;
    } else if (const auto options = value_of(word, word.starts_with("--") ? "--ptxas-options" : "-Xptxas")) {
      flags_.ptxas_optimises &= !llvm::StringRef(*options).contains("-O0");
    } else if (word == "-mwavefrontsize64") {
      flags_.wave64 = true;
    } else if (!read_option(word) && !llvm::Regex(kIgnoredSwitches).match(word)) {
      throw InputError("unknown compiler flag '{}'", word.str());
    }
  }

  std::span<const std::string> words_;
  CompileFlags flags_;
};

std::vector<std::string> toolkit_flags(const std::string& toolkit) {
  // Clang takes a toolkit newer than it knows for one with no features at all.
  return {"-xcuda",
          "--cuda-path=" + toolkit,
          "--cuda-feature=+ptx87",
          "-Xclang",
          "-target-sdk-version=12.9",
          "-isystem",
          fmt::format("{}/{}", kStandInFolder, kBesideToolkitFolder),
          "-isystem",
          toolkit + "/include/cccl"};
}

std::vector<std::string> stand_in_flags(Dialect dialect, const Architecture& target) {
  std::vector<std::string> flags;
  if (target.vendor == Vendor::amd) {
    flags = {"-xhip", "--rocm-path=" + std::string(kStandInFolder), "-D__HIP_PLATFORM_AMD__",
             fmt::format("-D__AMDGCN_WAVEFRONT_SIZE={}", target.wave_size),
             fmt::format("-D__AMDGCN_WAVEFRONT_SIZE__={}", target.wave_size)};
    if (target.wave_size == 64) flags.emplace_back("-mwavefrontsize64");
    llvm::append_values(flags, "-idirafter",
                        llvm::sys::Process::GetEnv("ROCM_PATH").value_or("/opt/rocm") + "/include");
  } else {
    flags = {"-xcuda",
             "--cuda-path=" + std::string(kStandInFolder),
             "--cuda-feature=+ptx90",
             "-D__NVCC__",
             "-D__CUDACC_VER_MAJOR__=13",
             "-D__CUDACC_VER_MINOR__=0"};
    if (dialect == Dialect::hip) llvm::append_values(flags, "-D__HIP_PLATFORM_NVIDIA__", "-D__HIPCC__");
  }
  llvm::append_values(flags, dialect == Dialect::hip ? "-D__LDS_HIP_SOURCE" : "-D__CUDACC__", "-nogpuinc",
                      fmt::format("-D__LDS_WAVE_SIZE={}", target.wave_size), "-isystem", std::string(kStandInFolder),
                      "-include", fmt::format("{}/lds/prelude.h", kStandInFolder));
  return flags;
}

}  // namespace

CompileFlags read_compile_flags(std::span<const std::string> words) { return FlagReader(words).read(); }

Dialect dialect_of(std::string_view path, std::string_view text) {
  const llvm::Regex hip_include("^[[:space:]]*#[[:space:]]*include[[:space:]]*[<\"]hip/", llvm::Regex::Newline);
  const bool hip =
      path.ends_with(".hip") || hip_include.match(text) || llvm::StringRef(text).contains("hipLaunchKernel");
  return hip ? Dialect::hip : Dialect::cuda;
}

std::vector<std::string> clang_command(const std::string& path, Dialect dialect, const Architecture& target,
                                       const CompileFlags& flags, const std::optional<std::string>& toolkit) {
  std::vector<std::string> command = {"clang++", "--no-default-config", "-resource-dir", LDS_CLANG_RESOURCE_DIR,
                                      "--offload-device-only", "--offload-arch=" + target.compile_as, "-nogpulib",
                                      "-std=c++17", "-O3", "-w",
                                      // nvcc lets these pass.
                                      "-Wno-c++11-narrowing", "-Wno-register", "-Wno-reserved-user-defined-literal",
                                      "-Wno-missing-template-arg-list-after-template-kw",
                                      // A loop that never ends must be reported, not deleted as undefined.
                                      "-fno-finite-loops", "-fno-math-errno"};
  llvm::append_range(command, toolkit ? toolkit_flags(*toolkit) : stand_in_flags(dialect, target));
  llvm::append_range(command, flags.preprocessor);
  command.push_back(path.starts_with('-') ? "./" + path : path);
  return command;
}

}  // namespace lds
