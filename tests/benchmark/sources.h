#pragma once

#include <string>

#include "support/files.h"

namespace lds::benchmark {

/// A source that has `const int n = ...;`, with another number there.
std::string with_size(std::string source, int n);

/// Transposes, of which one in four has a conflict, and a function that launches each. The numbers go into their names.
std::string many_kernels(unsigned first, unsigned count);

/// Files of a few such kernels, which share a header that includes some of the C++ library.
void write_repository(const Path& folder, unsigned files);

}  // namespace lds::benchmark
