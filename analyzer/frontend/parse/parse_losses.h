#pragma once

#include <compare>
#include <cstddef>

namespace lds {

/// What a parse has failed to get, gravest first.
struct ParseLosses {
  std::size_t broken_kernels = 0;
  std::size_t lost_launches = 0;
  std::size_t idle_templates = 0;  ///< Counted only if there is no kernel, and errors that may be why.
  bool has_unexplained_error = false;

  auto operator<=>(const ParseLosses&) const = default;
};

}  // namespace lds
