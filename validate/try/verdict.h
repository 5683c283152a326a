#pragma once

#include "validate/compare/comparison.h"
#include "validate/drive/kernel_times.h"
#include "validate/try/edited_copy.h"
#include "validate/try/program_output.h"

namespace lds::validate {

/// What has been measured of the original program, or of the edited one.
struct Measurements {
  Comparison counters;
  std::vector<KernelTimes> times;  ///< For each run.
};

struct TryResult {
  std::string text;
  bool has_fault = false;  ///< An edit is to be dropped, or some counters differ from their prediction.
};

/// Says for each edit whether to keep it. `folder` is where its patch is.
TryResult judge_edits(const EditPlan& plan, const Measurements& before, const Measurements& after,
                      const OutputVerdict& output, const Path& folder);

}  // namespace lds::validate
