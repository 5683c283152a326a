#pragma once

#include <string>

#include "tests/support/random.h"

namespace lds::test {

/// A kernel like those of layout_generator.h, which carves two tiles from one buffer and reaches them through pointers.
/// Their pitches may have a knob, and some of its accesses do not go by the pitch, if only for some arguments.
std::string generate_tile_kernel(Random& random, const std::string& name);

}  // namespace lds::test
