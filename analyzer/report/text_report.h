#pragma once

#include <string>

#include "model/prediction.h"

namespace lds {

/// The findings, what was assumed, and a summary.
std::string to_text(const Report& report, bool in_colour);

/// The failures, as a compiler would print them.
std::string failures_to_text(const Report& report, bool in_colour);

}  // namespace lds
