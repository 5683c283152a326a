// Why a maintainer would not commit an edit, although it would work.
#pragma once

#include "analyzer/fix/fix_target.h"

namespace lds {

/// The knob that a row's extent ends in, as in `[TILE + PAD]`, if all the array's uses have the same one and no index
/// depends on it.
const Knob* padding_knob_of(const FixTarget& array);

/// A layout that goes on top of the author's own, as in `[TILE + PAD + 2]`, must leave no conflict.
std::optional<Refusal> objection_beside_knob(const FixTarget& array, const RatedLayout& rated);

/// A mapping adds arithmetic to each of its subscripts, where a stencil, say, had only constant offsets. So the more
/// of them there are, the more cycles it must save.
std::optional<Refusal> objection_to_mapping(std::span<const LayoutCase> cases, const Layout& layout,
                                            std::size_t subscripts);

}  // namespace lds
