#pragma once

#include <string>

#include "analyzer/core/report.h"

namespace lds {

/// One page that needs no other file: the findings, the fixes, the source with its cost, and a picture of each access.
std::string to_html(const Report& report);

}  // namespace lds
