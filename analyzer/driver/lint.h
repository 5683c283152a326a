#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analyzer/checks/launch_analysis.h"
#include "analyzer/core/report.h"
#include "analyzer/cost/launch_plan.h"
#include "analyzer/driver/inputs.h"
#include "analyzer/project/compile_flags.h"
#include "analyzer/worker/process_limits.h"

namespace lds {

class Baseline;
class Cache;

struct LintOptions {
  std::vector<Architecture> architectures;  ///< If empty, each file's flags, config or language choose.
  std::optional<std::string> kernel;
  LaunchValues overrides;
  CompileFlags flags;
  EvaluationLimits limits;
  ProcessLimits process_limits;
  std::optional<std::string> confirm_with;  ///< A compiler to compare the instructions with. Empty for the vendor's.
  bool ranks = true;                        ///< The findings by the cycles that they lose, and not by their place.
  bool finds_fixes = true;
  EditedTexts edited_texts;
  std::shared_ptr<const Baseline> baseline;
  /// If there are any, no other file is edited, and an error in another is only a note. By real_path.
  std::set<std::string> own_files;
  std::shared_ptr<const Cache> cache;
};

/// The whole analysis. A file that fails is in the report's failures, and does not stop the others.
/// Throws InputError for a config.
Report lint(std::span<const Input> inputs, const LintOptions& options);

}  // namespace lds
