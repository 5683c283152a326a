// Makes the two copies of a project that `try` builds, and the edits in one of them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/prediction/prediction.h"
#include "support/process.h"

namespace lds::validate {

/// One of lds-lint's fixes.
struct PlannedEdit {
  std::string place;  ///< Such as "gemm.cu:12".
  std::string message;
  bool is_safe = true;
  std::string patch;
  std::vector<std::string> kernels;  ///< Those that it changes, by their names in the original.
};

/// All that can be found out with no GPU.
struct EditPlan {
  std::vector<PlannedEdit> edits;
  std::map<std::string, std::string> new_names;  ///< Of the kernels whose template arguments have changed.
  std::vector<KernelPrediction> before;
  std::vector<KernelPrediction> after;
};

struct PlanRequest {
  Path project;
  Words lint_arguments;
};

/// Copies the project to `original` and `edited` in the folder, edits the second, and saves the plan beside them. It
/// writes nowhere else. Throws InputError.
EditPlan make_plan(const PlanRequest& request, const Path& folder);

/// Reads the plan that such a folder has. Throws InputError.
EditPlan read_plan(const Path& folder);

}  // namespace lds::validate
