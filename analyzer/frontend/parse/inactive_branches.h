#pragma once

#include "analyzer/core/file_diagnostics.h"
#include "analyzer/frontend/parse/parsed_file.h"

namespace lds {

/// Lists the branches of #if that the parse has taken, and those that it has skipped and that may hide a conflict.
void list_inactive_branches(const ParsedFile& parsed, FileDiagnostics& diagnostics);

}  // namespace lds
