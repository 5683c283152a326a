#pragma once

#include <llvm/ADT/StringRef.h>

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace clang {
class Preprocessor;
}

namespace lds {

struct Architecture;

/// Those that are defined only while the device's side is compiled.
inline constexpr std::array<llvm::StringLiteral, 2> kDeviceSideMacros = {"__CUDA_ARCH__", "__HIP_DEVICE_COMPILE__"};

/// The -D and -U flags for the macros by which the vendor's compiler names the target, where Clang's differ.
std::vector<std::string> target_macro_flags(const Architecture& target);

/// Whose predefined macros the user's files see, if the target is NVIDIA's.
enum class CompilerMacros : std::uint8_t { clang, nvcc };

struct NvccMacros {
  /// Puts Clang's macros back, as a precompiled header must have them. Returns false if the user's files have changed
  /// one of nvcc's, which that would lose.
  std::function<bool()> take_back = [] { return true; };
};

/// The user's files must take the branches that they take under nvcc, while the system's headers must take those that
/// Clang can compile. So this swaps Clang's macros for nvcc's whenever the preprocessor enters a file of the user's,
/// and swaps them back for any other.
/// With Clang's `macros`, it only adds the macros of the toolkit's version. Either way, a macro may stand for a
/// `#pragma`.
NvccMacros pose_as_nvcc(clang::Preprocessor& preprocessor, CompilerMacros macros);

/// Whether hiding Clang makes a difference to a macro.
bool tells_compilers_apart(llvm::StringRef macro);

}  // namespace lds
