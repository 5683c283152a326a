#pragma once

#include <vector>

#include "analyzer/cost/kernel_view.h"
#include "analyzer/evaluate/access_profile.h"

namespace lds {

/// What an iteration costs, for each loop of unknown length that accesses shared memory. In the source's order.
std::vector<UnknownLoopCost> cost_unknown_loops(const KernelView& view, const AccessProfile& profile);

}  // namespace lds
