#pragma once

#include <functional>

#include "analyzer/driver/lint_options.h"
#include "analyzer/lsp/document_view.h"

namespace lds {

/// What the server's command line says.
struct ServerOptions {
  Selection selection;  ///< Only its build and its target count.
  LintOptions lint;
  std::string baseline;
};

struct DocumentRequest {
  std::string path;      ///< By real_path.
  EditedTexts texts;     ///< Of all the open documents, this one included.
  std::string includer;  ///< That of the last view, which spares a search of the repository.
};

/// Lints a document twice. The first view has the findings, and is given to `show_early`. The second also has the fixes
/// and the drawings, which take longer.
DocumentView analyse_document(const DocumentRequest& request, const ServerOptions& options,
                              const std::function<void(const DocumentView&)>& show_early);

}  // namespace lds
