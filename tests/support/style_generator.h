#pragma once

#include <string>
#include <vector>

namespace lds::test {

/// What the generated kernels need before them.
std::string generated_preamble();

/// Kernels k0, k1, ... in the styles that people write: tiles, stencils, GEMMs, structs, reductions and runs of
/// neighbours. Each shared-memory access has a line to itself.
std::vector<std::string> generate_kernels(unsigned seed, unsigned count);

}  // namespace lds::test
