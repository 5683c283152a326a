#pragma once

#include "analyzer/core/file_diagnostics.h"
#include "analyzer/frontend/parse/parsed_file.h"

namespace lds {

/// Adds a note or an error for what may hide a conflict from a parse, although it is no kernel: a use of a kernel that
/// is not followed, a `__shared__` that Clang has dropped, and a comment or a conditional that never ends.
void list_unseen_code(const ParsedFile& parsed, FileDiagnostics& diagnostics);

}  // namespace lds
