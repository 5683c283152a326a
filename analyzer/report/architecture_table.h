#pragma once

#include <span>
#include <string>

#include "model/hardware/architecture.h"

namespace lds {

/// Each architecture's rules with their evidence, as --list-archs prints them.
std::string describe_architectures(std::span<const Architecture> architectures);

}  // namespace lds
