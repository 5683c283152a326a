#pragma once

#include "analyzer/fix/fix_target.h"

namespace lds {

/// Advice on the accesses to an array that has `layout`, and on where its tiles start, each with its gain.
std::vector<Hint> find_hints(const FixTarget& array, const Layout& layout = {});

/// Adds to a fix the cheapest layouts that the search has tried, with their costs.
void add_rejected_layouts(const FixTarget& array, Fix& fix);

}  // namespace lds
