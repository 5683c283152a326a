#pragma once

#include <map>
#include <optional>

#include "analyzer/core/caveat.h"
#include "analyzer/fix/fix_target.h"

namespace lds {

/// The bytes that earlier edits have added to each launch's shared memory.
using Growth = std::map<const LaunchResult*, std::int64_t>;

/// None if an edit that has passed its trial is safe. Otherwise the first thing that the user must check.
std::optional<Caveat> caveat_of(const FixTarget& array, const Layout& layout, const Growth& earlier);

/// Notes that the edit is made.
void add_growth(const FixTarget& array, const Layout& layout, Growth& growth);

}  // namespace lds
