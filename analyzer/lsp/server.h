#pragma once

#include <string_view>

#include "analyzer/lsp/document_analysis.h"

namespace lds {

/// Runs a language server on standard input and output, until the editor ends it. Returns whether the editor had asked
/// it to shut down before that.
bool serve_editor(const ServerOptions& options, std::string_view version);

}  // namespace lds
