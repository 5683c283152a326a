#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace lds {

/// Replaces some bytes of a file. A byte order mark does not count.
struct TextEdit {
  std::size_t offset = 0;
  std::size_t length = 0;
  std::string replacement;

  auto operator<=>(const TextEdit&) const = default;
};

/// By the real_path of their files.
using EditsByFile = std::map<std::string, std::vector<TextEdit>>;

/// Whether some edit of the one touches the text that one of the other does.
bool overlap(const std::vector<TextEdit>& some, const std::vector<TextEdit>& others);

/// The edits must not overlap.
std::string apply_edits(std::string_view text, std::vector<TextEdit> edits);

}  // namespace lds
