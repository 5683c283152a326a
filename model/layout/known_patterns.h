#pragma once

#include <optional>
#include <string>

#include "model/layout/swizzle_solver.h"

namespace lds {

/// A well-known cause of conflicts, with its usual cure.
struct KnownPattern {
  std::string name;
  std::string cure;
};

std::optional<KnownPattern> recognise_pattern(const LayoutCase& subject);

}  // namespace lds
