#pragma once

#include <optional>
#include <string>

#include "analyzer/fix/fix_target.h"

namespace lds {

/// Of all the kernel's accesses, or of those to one array.
WeighedCycles weighed_cycles(const KernelPrediction& kernel, const std::optional<ArrayId>& array = std::nullopt);

/// What the second analysis of one of the subject's uses has against an edit. `after` is null if it gave no result.
std::optional<Refusal> refusal_of_edit(const FixTarget& subject, std::size_t use, const Layout& layout,
                                       const KernelPrediction& before, const LaunchResult* after);

/// Why a layout cannot be offered, if that shows without a compile.
std::optional<Refusal> refusal_of_layout(const FixTarget& subject, const Layout& layout);

}  // namespace lds
