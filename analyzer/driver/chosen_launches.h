#pragma once

#include "analyzer/driver/array_profiling.h"

namespace lds {

/// Has only the kernels of the chosen launches compiled. Returns false if none is for the input's target.
bool restrict_to(const ChosenLaunches& chosen, ParseInput& input);

/// Finds the launches of an earlier job again, in a compilation of the same or of an edited text. One that can no
/// longer run, or has another block, is left out.
std::map<LaunchKey, Launched> find_chosen(Compilation& compilation, const ChosenLaunches& chosen,
                                          const LaunchValues& overrides);

}  // namespace lds
