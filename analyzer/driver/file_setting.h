#pragma once

#include <vector>

#include "analyzer/driver/inputs.h"
#include "analyzer/driver/lint_options.h"

namespace lds {

/// What a file is compiled as, and for.
struct FileSetting {
  Dialect dialect = Dialect::cuda;
  CompileFlags flags;
  std::vector<Architecture> targets;
};

/// Throws InputError.
FileSetting setting_of(const Input& input, const LintOptions& options);

}  // namespace lds
