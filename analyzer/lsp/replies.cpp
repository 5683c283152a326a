#include "analyzer/lsp/replies.h"

#include <llvm/ADT/STLExtras.h>

namespace lds {
namespace {

namespace json = llvm::json;
namespace lsp = llvm::lsp;

/// An open document keeps the editor's own spelling, which may lead through a link.
std::optional<lsp::URIForFile> uri_of(const std::string& path, const Workspace& workspace) {
  if (const Workspace::Document* open = workspace.find(path)) return open->uri;
  return llvm::expectedToOptional(lsp::URIForFile::fromFile(path));
}

}  // namespace

json::Value diagnostics_of(const Workspace::Document& document, const Workspace& workspace) {
  json::Array all;
  for (const DocumentView::Diagnostic& each : document.view.diagnostics) {
    // LLVM's struct has no code, and its JSON would only borrow the URIs.
    json::Array related;
    for (const auto& [file, range, message] : each.related) {
      if (const std::optional<lsp::URIForFile> uri = uri_of(file, workspace))
        related.push_back(json::Object{{"location", json::Object{{"uri", uri->uri().str()}, {"range", range}}},
                                       {"message", message}});
    }
    json::Object diagnostic{{"range", each.range},
                            {"severity", static_cast<int>(each.severity)},
                            {"source", "lds-lint"},
                            {"message", each.message},
                            {"relatedInformation", std::move(related)}};
    if (!each.code.empty()) diagnostic["code"] = each.code;
    all.push_back(std::move(diagnostic));
  }
  return json::Object{{"uri", document.uri}, {"version", document.version}, {"diagnostics", std::move(all)}};
}

json::Value hover_at(const DocumentView& view, const lsp::Position& position) {
  // In `a[b[i]]`, the inner access starts later.
  for (const DocumentView::Access& access : llvm::reverse(view.accesses)) {
    if (!access.range.contains(position)) continue;
    lsp::Hover hover(access.range);
    hover.contents.value = access.hover;
    return hover;
  }
  return nullptr;
}

json::Value inlay_hints_in(const DocumentView& view, const lsp::Range& range) {
  json::Array hints;
  for (const DocumentView::Access& access : view.accesses) {
    if (access.hint.empty() || access.range.end < range.start || range.end < access.range.end) continue;
    lsp::InlayHint hint(lsp::InlayHintKind::Type, access.range.end);
    hint.label = access.hint;
    hint.paddingLeft = true;
    hints.push_back(hint);
  }
  return hints;
}

json::Value code_actions_in(const DocumentView& view, const lsp::Range& range, const Workspace& workspace,
                            bool with_versions) {
  const auto shares_line = [&](const lsp::Range& other) {
    return other.start.line <= range.end.line && range.start.line <= other.end.line;
  };
  json::Array actions;
  for (const DocumentView::Action& each : view.actions) {
    const std::optional<lsp::URIForFile> uri = uri_of(each.file, workspace);
    if (!uri || llvm::none_of(each.offered_at, shares_line)) continue;
    json::Array edits;
    for (const auto& [replaced, text] : each.edits) edits.push_back(lsp::TextEdit{replaced, text});
    const Workspace::Document* open = workspace.find(each.file);
    json::Object edit;
    if (with_versions) {
      json::Object document{{"uri", uri->uri().str()},
                            {"version", open != nullptr ? json::Value(open->version) : nullptr}};
      edit["documentChanges"] =
          json::Array{json::Object{{"textDocument", std::move(document)}, {"edits", std::move(edits)}}};
    } else {
      edit["changes"] = json::Object{{uri->uri().str(), std::move(edits)}};
    }
    actions.push_back(json::Object{{"title", each.title},
                                   {"kind", lsp::CodeAction::kQuickFix},
                                   {"isPreferred", each.is_safe},
                                   {"edit", std::move(edit)}});
  }
  return actions;
}

}  // namespace lds
