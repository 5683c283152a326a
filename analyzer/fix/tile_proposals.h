#pragma once

#include "analyzer/fix/proposal.h"

namespace lds {

/// The edits that turn a knob, or change the pitch, the indices or the CuTe layout of one tile. Throws OutOfTime.
std::vector<Proposal> propose_tile_edits(const FixTarget& array, const LayoutSearch& search);

/// A sentence for each tile whose size has room for a padding that its indices do not use.
std::vector<std::string> describe_unused_padding(const FixTarget& array);

}  // namespace lds
