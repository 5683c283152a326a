#include "model/hardware/launch_shape.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstddef>
#include <limits>

namespace lds {
namespace {

std::optional<std::string> axis_fault(const Architecture& architecture, const Dim3& size, const Dim3& limits) {
  for (std::size_t axis = 0; axis < size.size(); ++axis) {
    if (size[axis] < 1 || size[axis] > limits[axis]) {
      return fmt::format("{} must be from 1 to {} on {}", "xyz"[axis], limits[axis], architecture.name);
    }
  }
  return std::nullopt;
}

}  // namespace

std::string format_dim3(const Dim3& size) {
  std::size_t axes = size.size();
  while (axes > 1 && size[axes - 1] == 1) --axes;
  return fmt::format("{}", fmt::join(size.begin(), size.begin() + axes, "x"));
}

std::optional<std::string> block_error(const Architecture& architecture, const Dim3& block) {
  const std::int64_t most = architecture.max_block_threads;
  const std::int64_t most_z = architecture.vendor == Vendor::nvidia ? 64 : most;
  if (auto error = axis_fault(architecture, block, {most, most, most_z})) return error;
  if (volume(block) <= most) return std::nullopt;
  return fmt::format("it has {} threads, and {} allows {}", volume(block), architecture.name, most);
}

std::optional<std::string> grid_error(const Architecture& architecture, const Dim3& grid) {
  constexpr std::int64_t kMost = std::numeric_limits<std::int32_t>::max();
  const std::int64_t most_yz = architecture.vendor == Vendor::nvidia ? 65535 : kMost;
  return axis_fault(architecture, grid, {kMost, most_yz, most_yz});
}

}  // namespace lds
