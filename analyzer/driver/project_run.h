#pragma once

#include <span>
#include <vector>

#include "analyzer/driver/file_analysis.h"

namespace lds {

struct AnalysedFile {
  FileTask task;
  FileResult result;
};

/// Analyses the files that have GPU code. A header is analysed through the files that
/// include it, and a launch in one file reaches its kernel in another. The results are in the order of the inputs.
std::vector<AnalysedFile> analyse_project(std::span<const Input> inputs, const LintOptions& options);

}  // namespace lds
