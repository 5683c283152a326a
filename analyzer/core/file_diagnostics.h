#pragma once

#include <set>
#include <vector>

#include "analyzer/core/report.h"

namespace lds {

/// What of a file is not analysed, and why.
struct FileDiagnostics {
  std::vector<Failure> errors;
  std::vector<Finding> notes;
  std::set<SkippedKernel> skipped;
};

}  // namespace lds
