// All that the editor may ask about one document. A worker makes it, so the server itself keeps no report.
#pragma once

#include <llvm/Support/LSP/Protocol.h>

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analyzer/cache/serialise.h"
#include "analyzer/core/report.h"
#include "analyzer/driver/inputs.h"

namespace lds {

struct DocumentView {
  /// A place in any file, by real_path.
  struct Place {
    std::string file;
    llvm::lsp::Range range;
    std::string message;
  };

  struct Diagnostic {
    llvm::lsp::Range range;
    llvm::lsp::DiagnosticSeverity severity = llvm::lsp::DiagnosticSeverity::Error;
    std::string code;
    std::string message;
    std::vector<Place> related;
  };

  struct Access {
    llvm::lsp::Range range;
    std::string hover;  ///< In Markdown.
    std::string hint;   ///< Empty where the access only passes through.
  };

  struct Action {
    std::vector<llvm::lsp::Range> offered_at;
    std::string title;
    bool is_safe = false;
    std::string file;  ///< By real_path.
    std::vector<std::pair<llvm::lsp::Range, std::string>> edits;
  };

  std::vector<Diagnostic> diagnostics;
  std::vector<Access> accesses;
  std::vector<Action> actions;
  std::set<std::string> inputs;  ///< The files that it was made from or would have been, by real_path.
  std::string includer;          ///< The nearest stored source that includes a header, if one was looked for.
};

LDS_FIELDS(DocumentView::Place, file, range, message)
LDS_FIELDS(DocumentView::Diagnostic, range, severity, code, message, related)
LDS_FIELDS(DocumentView::Access, range, hover, hint)
LDS_FIELDS(DocumentView::Action, offered_at, title, is_safe, file, edits)
LDS_FIELDS(DocumentView, diagnostics, accesses, actions, inputs, includer)

/// What a report says of the document at `path`, which is a real_path.
DocumentView view_of(const Report& report, const std::string& path, SourceTexts& texts);

/// For an analysis that gave no report.
DocumentView view_of_failure(const std::string& message);

}  // namespace lds
