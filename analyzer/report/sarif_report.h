#pragma once

#include <string>
#include <string_view>

#include "analyzer/core/report.h"

namespace lds {

/// SARIF 2.1.0. `version` is the program's.
std::string to_sarif(const Report& report, std::string_view version);

}  // namespace lds
