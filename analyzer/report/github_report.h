#pragma once

#include <string>

#include "analyzer/core/report.h"

namespace lds {

/// The commands by which a GitHub workflow's step annotates lines, and the summary.
std::string to_github_annotations(const Report& report);

}  // namespace lds
