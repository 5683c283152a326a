#include "analyzer/lsp/message_input.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>

namespace lds {
namespace {

using llvm::lsp::ErrorCode;

/// LLVM's parser recurses, and would overflow the stack.
constexpr int kDeepestNesting = 200;

bool nests_too_deeply(llvm::StringRef json) {
  int depth = 0;
  bool is_in_string = false;
  for (std::size_t at = 0; at < json.size() && depth <= kDeepestNesting; ++at) {
    const char c = json[at];
    if (c == '\\') ++at;
    if (c == '"') is_in_string = !is_in_string;
    if (!is_in_string) depth += static_cast<int>(c == '[' || c == '{') - static_cast<int>(c == ']' || c == '}');
  }
  return depth > kDeepestNesting;
}

}  // namespace

MessageInput::MessageInput(Hooks hooks) : file_(stdin), hooks_(std::move(hooks)) {
  // A message that waited in a buffer would not make the descriptor readable.
  std::setvbuf(stdin, nullptr, _IONBF, 0);
}

llvm::LogicalResult MessageInput::readStandardMessage(std::string& json) {
  hooks_.wait(STDIN_FILENO);
  if (llvm::succeeded(file_.readStandardMessage(json))) {
    // Neovim sends a buffer's bytes as they are, and an edit that was refused would leave the server with an old text.
    if (!llvm::json::isUTF8(json)) json = llvm::json::fixUTF8(json);
    return check(json);
  }
  if (isEndOfInput() || hasError()) return llvm::failure();
  return reject(nullptr, ErrorCode::ParseError, "a message needs a Content-Length of 1 byte to 1 GiB");
}

llvm::LogicalResult MessageInput::reject(llvm::json::Value id, ErrorCode code, std::string message) const {
  hooks_.reject(std::move(id), llvm::make_error<llvm::lsp::LSPError>(std::move(message), code));
  return llvm::failure();
}

llvm::LogicalResult MessageInput::check(llvm::StringRef json) const {
  if (nests_too_deeply(json))
    return reject(nullptr, ErrorCode::ParseError, fmt::format("the message nests more than {} deep", kDeepestNesting));
  llvm::Expected<llvm::json::Value> message = llvm::json::parse(json);
  if (!message)
    return reject(nullptr, ErrorCode::ParseError, "the message is no JSON: " + llvm::toString(message.takeError()));

  const llvm::json::Object* fields = message->getAsObject();
  const llvm::json::Value* id = fields != nullptr ? fields->get("id") : nullptr;
  const std::optional<llvm::StringRef> method = fields != nullptr ? fields->getString("method") : std::nullopt;
  const bool is_reply = id != nullptr && (fields->get("result") != nullptr || fields->get("error") != nullptr);
  if (fields == nullptr || fields->getString("jsonrpc") != "2.0" || (!method && !is_reply))
    return reject(id != nullptr ? *id : nullptr, ErrorCode::InvalidRequest,
                  R"(a message needs "jsonrpc": "2.0" and a "method")");
  const std::optional<llvm::lsp::LSPError> objection = method ? hooks_.objection_to(*method) : std::nullopt;
  if (!objection) return llvm::success();
  return id != nullptr ? reject(*id, objection->code, objection->message) : llvm::failure();
}

}  // namespace lds
