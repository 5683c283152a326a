// The protocol's JSON for what a view has.
#pragma once

#include "analyzer/lsp/workspace.h"

namespace lds {

llvm::json::Value diagnostics_of(const Workspace::Document& document, const Workspace& workspace);

/// Null if no access is there.
llvm::json::Value hover_at(const DocumentView& view, const llvm::lsp::Position& position);

llvm::json::Value inlay_hints_in(const DocumentView& view, const llvm::lsp::Range& range);

/// The edits that are offered on any line of the range. With their versions, the editor can refuse one that is late.
llvm::json::Value code_actions_in(const DocumentView& view, const llvm::lsp::Range& range, const Workspace& workspace,
                                  bool with_versions);

}  // namespace lds
