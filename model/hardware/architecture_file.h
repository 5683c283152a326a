#pragma once

#include <functional>
#include <string>

#include "model/hardware/architecture.h"

namespace lds {

/// Resolves the name after `based_on`, or throws InputError.
using BaseLookup = std::function<Architecture(const std::string& name)>;

/// Reads the YAML format of docs/architecture-files.md. Throws InputError, naming `file` and the line.
Architecture parse_architecture(const std::string& yaml, const std::string& file, const BaseLookup& find_base);

}  // namespace lds
