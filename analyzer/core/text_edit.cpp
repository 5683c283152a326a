#include "analyzer/core/text_edit.h"

#include <algorithm>

#include "support/check.h"

namespace lds {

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
