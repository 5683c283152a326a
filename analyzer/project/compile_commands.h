#pragma once

#include <string>
#include <vector>

#include "analyzer/project/compile_flags.h"

namespace lds {

struct CompileCommand {
  std::string file;  ///< As real_path gives it.
  CompileFlags flags;
  std::string target;  ///< CMake's, going by where the object goes.
};

/// Reads compile_commands.json, or the one in a folder. Nothing that it names is run. Throws InputError.
std::vector<CompileCommand> read_compile_commands(const std::string& path);

/// The flags of each of a file's own commands, or else those of the nearest file that has one, GPU code first.
std::vector<CompileFlags> flags_for(const std::string& file, const std::vector<CompileCommand>& commands);

}  // namespace lds
