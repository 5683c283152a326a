#pragma once

#include <map>
#include <vector>

#include "analyzer/core/caveat.h"
#include "analyzer/fix/tried_edit.h"

namespace lds {

/// The bytes that earlier edits have added to each launch's shared memory.
using Growth = std::map<const LaunchResult*, std::int64_t>;

/// What the user must check of an edit that has passed its trial. It is empty if the edit is safe.
/// `unseen_includer` is a file that includes the edited one, and of which this run has not seen all. It may be empty.
std::vector<Caveat> caveats_of(const FixTarget& array, const TriedEdit& edit, const std::string& unseen_includer,
                               const Growth& earlier);

/// Notes that the edit is made.
void add_growth(const FixTarget& array, const TriedEdit& edit, Growth& growth);

}  // namespace lds
