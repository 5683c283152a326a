#pragma once

#include <string>
#include <vector>

#include "analyzer/confirm/listing.h"
#include "analyzer/core/launch_result.h"
#include "analyzer/cost/kernel_view.h"

namespace lds {

/// A note for each source line on which `compiler` chose other kinds or widths of instruction than were counted.
/// How many there are of each is not compared, as compilers unroll differently.
std::vector<LaunchFinding> compare_instructions(const KernelView& view, const Listing& listing,
                                                const std::string& compiler);

}  // namespace lds
