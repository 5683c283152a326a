#pragma once

#include <optional>
#include <string>

#include "analyzer/fix/fix_target.h"

namespace lds {

/// Of all the kernel's accesses, or of those to one array.
WeighedCycles weighed_cycles(const KernelPrediction& kernel, const std::optional<ArrayId>& array = std::nullopt);

/// What the second analysis of one of the array's uses has against an edit. `after` is null if it gave no result.
std::optional<Refusal> refusal_of_edit(const FixTarget& array, std::size_t use, const Layout& layout,
                                       const KernelPrediction& before, const LaunchResult* after);

/// An edit must lower the cycles of some launch, after all that the compiler has made of it.
bool takes_fewer_cycles(const KernelPrediction& before, const KernelPrediction& after);

/// Why a layout cannot be offered, if that shows without a compile.
std::optional<Refusal> refusal_of_layout(const FixTarget& array, const Layout& layout);

}  // namespace lds
