#include "analyzer/lsp/server.h"

#include <llvm/Support/LSP/Transport.h>

#include "analyzer/lsp/message_input.h"
#include "analyzer/lsp/replies.h"
#include "analyzer/lsp/text_positions.h"

namespace lds {
namespace {

namespace json = llvm::json;
namespace lsp = llvm::lsp;
using Reply = lsp::Callback<json::Value>;
using enum Workspace::Stage;

/// What the server needs to know of the editor. LLVM's struct has none of it.
struct Capabilities {
  bool refreshes_hints = false;
  bool checks_versions = false;
};

// NOLINTNEXTLINE(readability-identifier-naming): LLVM looks for this name.
bool fromJSON(const json::Value& value, Capabilities& capabilities, json::Path /*path*/) {
  const auto find = [&](llvm::StringRef group, llvm::StringRef field) -> json::Value {
    const json::Object* fields = value.getAsObject();
    for (const llvm::StringRef name : {llvm::StringRef("capabilities"), llvm::StringRef("workspace"), group})
      fields = fields != nullptr ? fields->getObject(name) : nullptr;
    return fields != nullptr && fields->get(field) != nullptr ? *fields->get(field) : nullptr;
  };
  capabilities.refreshes_hints = find("inlayHint", "refreshSupport").getAsBoolean() == true;
  // Neovim names only its operations on files, and those are among the changes that have versions.
  capabilities.checks_versions = find("workspaceEdit", "documentChanges").getAsBoolean() == true ||
                                 find("workspaceEdit", "resourceOperations").kind() == json::Value::Array;
  return true;
}

/// LLVM's struct also reads the diagnostics that the editor sends along, and fails on some that other servers make.
struct RangeParams {
  lsp::TextDocumentIdentifier document;
  lsp::Range range;
};

// NOLINTNEXTLINE(readability-identifier-naming): LLVM looks for this name.
bool fromJSON(const json::Value& value, RangeParams& params, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("textDocument", params.document) && fields.map("range", params.range);
}

class Server {
 public:
  Server(const ServerOptions& options, std::string_view version)
      : version_(version),
        workspace_(options, std::bind_front(&Server::publish, this)),
        transport_(std::make_unique<MessageInput>(MessageInput::Hooks{
                       [this](int input) { workspace_.work_until_readable(input); },
                       [this](json::Value id, llvm::Error error) { transport_.reply(std::move(id), std::move(error)); },
                       std::bind_front(&Server::objection_to, this)}),
                   llvm::outs()),
        handler_(transport_) {
    handler_.method("initialize", this, &Server::initialize);
    handler_.method("shutdown", this, &Server::shut_down);
    handler_.notification("textDocument/didOpen", this, &Server::open);
    handler_.notification("textDocument/didChange", this, &Server::change);
    handler_.notification("textDocument/didSave", this, &Server::refresh);
    handler_.notification("textDocument/didClose", this, &Server::close);
    handler_.notification("workspace/didChangeWatchedFiles", this, &Server::refresh);
    handler_.method("textDocument/hover", this, &Server::hover);
    handler_.method("textDocument/inlayHint", this, &Server::inlay_hints);
    handler_.method("textDocument/codeAction", this, &Server::code_actions);
    refresh_hints_ = handler_.outgoingRequest<json::Value, lsp::NoParams>(
        "workspace/inlayHint/refresh",
        [](const json::Value&, llvm::Expected<lsp::NoParams> result) { llvm::consumeError(result.takeError()); });
  }

  bool run() {
    llvm::consumeError(transport_.run(handler_));  // It is only that the input has ended.
    return state_ == State::shut_down;
  }

 private:
  enum class State : std::uint8_t { started, initialized, shut_down };

  std::optional<lsp::LSPError> objection_to(llvm::StringRef method) const {
    if (method == "exit") return std::nullopt;
    if (state_ == State::started && method != "initialize")
      return lsp::LSPError("the server has not been initialized", lsp::ErrorCode::ServerNotInitialized);
    if (state_ == State::shut_down)
      return lsp::LSPError("the server has been shut down", lsp::ErrorCode::InvalidRequest);
    return std::nullopt;
  }

  void initialize(const Capabilities& editor, Reply reply) {
    state_ = State::initialized;
    editor_ = editor;
    json::Object capabilities{
        {"positionEncoding", "utf-16"},
        {"textDocumentSync",
         json::Object{
             {"openClose", true}, {"change", static_cast<int>(lsp::TextDocumentSyncKind::Full)}, {"save", true}}},
        {"hoverProvider", true},
        {"inlayHintProvider", true},
        {"codeActionProvider", json::Object{{"codeActionKinds", {lsp::CodeAction::kQuickFix}}}}};
    reply(json::Object{{"capabilities", std::move(capabilities)},
                       {"serverInfo", json::Object{{"name", "lds-lint"}, {"version", version_}}}});
  }

  void shut_down(const lsp::NoParams& /*params*/, Reply reply) {
    state_ = State::shut_down;
    reply(nullptr);
  }

  void open(const lsp::DidOpenTextDocumentParams& params) {
    workspace_.update(params.textDocument.uri, params.textDocument.text, params.textDocument.version);
  }

  void change(const lsp::DidChangeTextDocumentParams& params) {
    const Workspace::Document* document = workspace_.find(params.textDocument.uri.file().str());
    if (document == nullptr) return;
    std::string text = document->text;
    for (const lsp::TextDocumentContentChangeEvent& change : params.contentChanges) {
      const TextPositions positions(text);
      const std::size_t start = change.range ? positions.offset_of(change.range->start) : 0;
      const std::size_t end = change.range ? positions.offset_of(change.range->end) : text.size();
      text.replace(start, std::max(start, end) - start, change.text);
    }
    workspace_.update(params.textDocument.uri, std::move(text), params.textDocument.version);
  }

  void refresh(const lsp::NoParams& /*params*/) { workspace_.refresh(); }

  void close(const lsp::DidCloseTextDocumentParams& params) {
    workspace_.close(params.textDocument.uri);
    transport_.notify("textDocument/publishDiagnostics",
                      json::Object{{"uri", params.textDocument.uri}, {"diagnostics", json::Array()}});
  }

  void hover(const lsp::TextDocumentPositionParams& params, Reply reply) {
    workspace_.ask(params.textDocument.uri, everything,
                   [position = params.position, reply = std::move(reply)](const DocumentView* view) mutable {
                     reply(view != nullptr ? hover_at(*view, position) : nullptr);
                   });
  }

  void inlay_hints(const RangeParams& params, Reply reply) {
    workspace_.ask(params.document.uri, findings,
                   [range = params.range, reply = std::move(reply)](const DocumentView* view) mutable {
                     reply(view != nullptr ? inlay_hints_in(*view, range) : json::Array());
                   });
  }

  void code_actions(const RangeParams& params, Reply reply) {
    workspace_.ask(
        params.document.uri, everything,
        [this, range = params.range, reply = std::move(reply)](const DocumentView* view) mutable {
          reply(view != nullptr ? code_actions_in(*view, range, workspace_, editor_.checks_versions) : json::Array());
        });
  }

  void publish(const Workspace::Document& document) {
    if (state_ != State::initialized) return;
    transport_.notify("textDocument/publishDiagnostics", diagnostics_of(document, workspace_));
    // The editor may have asked too early, or a header may have changed.
    if (editor_.refreshes_hints) refresh_hints_(nullptr, "refresh " + std::to_string(++requests_));
  }

  std::string version_;
  Workspace workspace_;
  lsp::JSONTransport transport_;
  lsp::MessageHandler handler_;
  lsp::OutgoingRequest<json::Value> refresh_hints_;
  State state_ = State::started;
  Capabilities editor_;
  std::uint64_t requests_ = 0;
};

}  // namespace

bool serve_editor(const ServerOptions& options, std::string_view version) { return Server(options, version).run(); }

}  // namespace lds
