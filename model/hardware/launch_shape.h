#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "model/hardware/architecture.h"

namespace lds {

/// The x, y and z of a block or a grid.
using Dim3 = std::array<std::int64_t, 3>;

constexpr std::int64_t volume(const Dim3& size) { return size[0] * size[1] * size[2]; }

/// "32x8", without trailing ones.
std::string format_dim3(const Dim3& size);

/// Why the architecture cannot launch such a block, if it cannot.
std::optional<std::string> block_error(const Architecture& architecture, const Dim3& block);

/// Why the architecture cannot launch such a grid, if it cannot.
std::optional<std::string> grid_error(const Architecture& architecture, const Dim3& grid);

}  // namespace lds
