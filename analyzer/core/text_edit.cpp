#include "analyzer/core/text_edit.h"

#include <algorithm>

#include "support/check.h"

namespace lds {

bool overlap(const std::vector<TextEdit>& some, const std::vector<TextEdit>& others) {
  return std::ranges::any_of(some, [&](const TextEdit& a) {
    return std::ranges::any_of(others, [&](const TextEdit& b) {
      const bool are_whole_lines = a.length == 0 && b.length == 0 && a.replacement.find('\n') != std::string::npos;
      return (a.offset < b.offset + b.length && b.offset < a.offset + a.length) ||
             (a.offset == b.offset && a.length == b.length && !are_whole_lines);
    });
  });
}

std::string apply_edits(std::string_view text, std::vector<TextEdit> edits) {
  std::ranges::sort(edits);
  std::string edited;
  std::size_t from = 0;
  for (const auto& [offset, length, replacement] : edits) {
    check_invariant(offset >= from, "no two edits overlap");
    edited.append(text.substr(from, offset - from)).append(replacement);
    from = offset + length;
  }
  return edited.append(text.substr(from));
}

}  // namespace lds
