#pragma once

#include <optional>

#include "analyzer/core/launch_result.h"
#include "analyzer/cost/global_analysis.h"

namespace lds {

/// The finding for an access to global memory that fetches far more sectors than its bytes would fit in, if it is one.
std::optional<LaunchFinding> check_uncoalesced_global(const KernelView& view, const GlobalRow& row);

}  // namespace lds
