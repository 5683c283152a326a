#pragma once

#include <span>
#include <string>

#include "analyzer/core/file_diagnostics.h"
#include "analyzer/frontend/parse/parsed_file.h"

namespace lds {

/// Says what of a file has not become a kernel to analyse, and what would mend that.
void list_skipped_kernels(const ParsedFile& parsed, const ParseInput& input, FileDependencies& dependencies,
                          FileDiagnostics& diagnostics);

}  // namespace lds
