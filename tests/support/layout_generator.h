#pragma once

#include <array>
#include <string>

#include "tests/support/random.h"

namespace lds::test {

/// The builds that the generated kernels offer, each as its flag.
inline constexpr std::array<const char*, 3> kGeneratedBuilds = {"-DPLAIN", "-DWIDE", "-DSHIFT=20"};

/// The values of `n` that they can be run with. The launch that lds-lint is shown has the first.
inline constexpr std::array<int, 2> kGeneratedArguments = {3, 30};

/// A kernel `NAME(unsigned* out, int n)` for one block of 256 threads, with its macros and helpers. It fills an array
/// in shared memory and reads it in several ways. It has no race, and some of its ways depend on the layout, if only in
/// some builds or for some arguments.
std::string generate_layout_kernel(Random& random, const std::string& name);

}  // namespace lds::test
