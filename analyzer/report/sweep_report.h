#pragma once

#include <string>

#include "analyzer/core/sweep.h"

namespace lds {

/// One table, with a row for each variant and launch.
std::string to_text(const Sweep& sweep);
std::string to_json(const Sweep& sweep);

}  // namespace lds
