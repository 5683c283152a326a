#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/LSP/Protocol.h>

#include <vector>

#include "model/prediction/location.h"

namespace lds {

/// Converts between the bytes of a text and the protocol's positions, which count lines and UTF-16 units from 0.
class TextPositions {
 public:
  /// The text must outlive it.
  explicit TextPositions(llvm::StringRef text);

  llvm::lsp::Position position_of(std::size_t offset) const;
  llvm::lsp::Range range_of(std::size_t offset, std::size_t length) const {
    return {position_of(offset), position_of(offset + length)};
  }

  /// A place past the end of a line or of the text stands for that end.
  std::size_t offset_of(const llvm::lsp::Position& position) const;
  std::size_t offset_of(const Location& location) const;

 private:
  /// Without its line break.
  llvm::StringRef line(std::size_t index) const;

  llvm::StringRef text_;
  std::vector<std::size_t> line_starts_;
};

}  // namespace lds
