#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/architecture.h"

namespace lds {

enum class Dialect : std::uint8_t { cuda, hip };

/// What the flags after `--` mean for the analysis.
struct CompileFlags {
  std::vector<std::string> preprocessor;  ///< Include paths, macros and the standard, in Clang's spelling.
  std::optional<std::string> architecture;
  unsigned optimisation_level = 3;
  bool device_debug = false;
  bool ptxas_optimises = true;
  bool wave64 = false;
};

/// Reads flags as nvcc, hipcc or clang take them. Only known ones pass, so none can make Clang run or write anything.
/// Throws InputError.
CompileFlags read_compile_flags(std::span<const std::string> words);

Dialect dialect_of(std::string_view path, std::string_view text);

/// The Clang command that parses the device side of `path`. The target sets the language: any source, any GPU.
/// With `toolkit`, the folder of a CUDA toolkit, its headers take the place of the stand-ins.
std::vector<std::string> clang_command(const std::string& path, Dialect dialect, const Architecture& target,
                                       const CompileFlags& flags, const std::optional<std::string>& toolkit);

}  // namespace lds
