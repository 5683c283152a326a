#pragma once

#include <string>

#include "analyzer/core/report.h"

namespace lds {

/// The report in the format of docs/json.md.
std::string to_json(const Report& report);

}  // namespace lds
