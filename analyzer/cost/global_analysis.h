#pragma once

#include <optional>
#include <vector>

#include "analyzer/cost/kernel_view.h"
#include "analyzer/evaluate/evaluation.h"

namespace lds {

/// One source access to global memory, with what it takes to judge it.
struct GlobalRow {
  GlobalAccess access;
  const SourceAccess* source = nullptr;

  // These are sums over the executions whose addresses are known.
  double requests = 0;
  double sectors = 0;
  double fewest_sectors = 0;
  double distinct_bytes = 0;

  Cause taken_as_large;  ///< The unknown pitch that the addresses rest on, if they do.
};

struct GlobalAnalysis {
  std::vector<GlobalRow> rows;
  Count load_sectors;
  Count store_sectors;
  std::optional<TimeLowerBounds> floors;
};

/// Predicts a launch's sectors in global memory. `kernel` has its shared-memory totals, which the floors need.
GlobalAnalysis analyse_global(const KernelView& view, EvaluationRequest request, const KernelPrediction& kernel);

}  // namespace lds
