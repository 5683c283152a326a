#include "analyzer/lsp/text_positions.h"

#include <llvm/ADT/STLExtras.h>

#include "analyzer/core/line_starts.h"

namespace lds {
namespace {

/// The UTF-16 units of the letter that this byte of UTF-8 starts, or 0 if it starts none.
int units_at(char byte) {
  const auto bits = static_cast<unsigned char>(byte);
  if ((bits & 0xC0) == 0x80) return 0;
  return bits >= 0xF0 ? 2 : 1;
}

}  // namespace

TextPositions::TextPositions(llvm::StringRef text) : text_(text), line_starts_(line_starts_of(text)) {}

llvm::StringRef TextPositions::line(std::size_t index) const {
  if (index >= line_starts_.size()) return text_.substr(text_.size());
  return text_.substr(line_starts_[index]).take_until([](char c) { return c == '\r' || c == '\n'; });
}

llvm::lsp::Position TextPositions::position_of(std::size_t offset) const {
  const std::size_t index = llvm::upper_bound(line_starts_, offset) - line_starts_.begin() - 1;
  int units = 0;
  for (const char byte : line(index).take_front(offset - line_starts_[index])) units += units_at(byte);
  return {static_cast<int>(index), units};
}

std::size_t TextPositions::offset_of(const llvm::lsp::Position& position) const {
  int units = 0;
  const auto is_before = [&](char byte) { return (units += units_at(byte)) <= position.character; };
  return line(std::max(position.line, 0)).take_while(is_before).end() - text_.begin();
}

std::size_t TextPositions::offset_of(const Location& location) const {
  return line(std::max(location.line, 1U) - 1).take_front(std::max(location.column, 1U) - 1).end() - text_.begin();
}

}  // namespace lds
