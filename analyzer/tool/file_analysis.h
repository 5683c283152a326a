#pragma once

#include <set>
#include <string>
#include <vector>

#include "analyzer/tool/lint.h"

namespace lds {

struct FileResult {
  std::vector<LaunchResult> launches;
  std::vector<Omission> omissions;
  std::vector<Failure> failures;
  std::set<std::string> parameter_names;
};

/// Takes one file through the stages for one architecture, and adds to `result`. Throws InputError.
void analyse_file(const SourceFile& file, const Architecture& target, const LintOptions& options, FileResult& result);

}  // namespace lds
