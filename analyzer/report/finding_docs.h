#pragma once

#include <string>
#include <string_view>

#include "analyzer/core/report.h"

namespace lds {

/// Its page in docs/findings/, as Markdown.
std::string_view page_of(FindingCode code);

/// The page's first sentence.
std::string gist_of(FindingCode code);

}  // namespace lds
