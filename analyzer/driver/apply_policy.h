#pragma once

#include <set>
#include <string>
#include <vector>

#include "analyzer/driver/job.h"
#include "analyzer/driver/lint_options.h"

namespace lds {

/// The files that the results speak for, by real_path: those analysed, and the user's headers in them.
std::set<std::string> files_seen(const std::vector<AnalysedFile>& files);

/// Puts the findings through the comments, the configs and the baseline, which silence some and add others.
/// Throws InputError for a config.
void apply_policy(std::vector<AnalysedFile>& files, SourceTexts& texts, const LintOptions& options);

}  // namespace lds
