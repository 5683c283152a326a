#pragma once

#include <span>

#include "analyzer/core/sweep.h"
#include "analyzer/driver/inputs.h"
#include "analyzer/driver/lint_options.h"

namespace lds {

/// Each variant takes a compile, so a sweep may have no more than this.
inline constexpr std::size_t kMostVariants = 256;

/// Analyses the files for each combination of the values. The last name varies fastest. Throws InputError for a name
/// that the files do not have.
Sweep run_sweep(std::span<const Input> inputs, std::span<const SweptName> names, LintOptions options);

}  // namespace lds
