#pragma once

#include <llvm/Support/LSP/Transport.h>

#include <functional>

namespace lds {

/// Reads the editor's messages from standard input. LLVM's transport passes over some malformed ones in silence, and
/// ends at others, so this hands it only those that are well formed.
class MessageInput : public llvm::lsp::JSONTransportInput {
 public:
  struct Hooks {
    std::function<void(int input)> wait;  ///< It returns once there is something to read.
    std::function<void(llvm::json::Value id, llvm::Error)> reject;
    /// Why a well-formed request or notification is not to be handled now, if there is a reason.
    std::function<std::optional<llvm::lsp::LSPError>(llvm::StringRef method)> objection_to;
  };

  explicit MessageInput(Hooks hooks);

  bool hasError() const override { return file_.hasError(); }
  bool isEndOfInput() const override { return file_.isEndOfInput(); }
  llvm::LogicalResult readStandardMessage(std::string& json) override;
  llvm::LogicalResult readDelimitedMessage(std::string& json) override { return readStandardMessage(json); }

 private:
  llvm::LogicalResult reject(llvm::json::Value id, llvm::lsp::ErrorCode code, std::string message) const;
  llvm::LogicalResult check(llvm::StringRef json) const;

  llvm::lsp::JSONTransportInputOverFile file_;
  Hooks hooks_;
};

}  // namespace lds
