// Edits that change one of the author's own numbers.
#pragma once

#include "analyzer/fix/tile_parts.h"

namespace lds {

/// Other values for the knobs that set a period or choose among layouts. Only a trial can tell what those gain.
std::vector<Proposal> propose_alternatives(const TileParts& tiles);

/// The best values for the knobs of one pitch. A template argument is a knob of its own at each launch, and each of
/// those may get another value.
std::optional<Proposal> propose_knobs(const TileParts& tiles, const Parts& all);

}  // namespace lds
