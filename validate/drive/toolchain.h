#pragma once

#include <string>

#include "model/hardware/architecture.h"
#include "support/process.h"

namespace lds::validate {

/// Writes the sources of kernels/, which are built into this program, to a folder.
void write_kernel_sources(const Path& folder);

struct BuiltProgram {
  Path path;
  std::string compiler;  ///< Its name and version.
};

/// Compiles `name`.hip of that folder, with `compiler` or else the vendor's. Throws InputError.
BuiltProgram build_kernel_program(const Path& folder, const std::string& name, const Architecture& target,
                                  const std::string& compiler, const Words& flags);

/// Runs the lds-lint that is beside this program or on the PATH, and returns its JSON. Throws InputError.
std::string predict(const Words& arguments, const Path& directory = {});

}  // namespace lds::validate
