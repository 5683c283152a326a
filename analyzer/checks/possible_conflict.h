#pragma once

#include <optional>

#include "analyzer/checks/access_finding.h"

namespace lds {

/// The finding for an access that may conflict, as the data or an unknown argument decide, if it is one.
std::optional<LaunchFinding> check_possible_conflict(const KernelView& view, AccessRows rows);

}  // namespace lds
