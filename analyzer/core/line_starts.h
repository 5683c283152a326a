#pragma once

#include <string_view>
#include <vector>

namespace lds {

/// The offset of each line of a text. A line ends with LF, CR LF or CR, as it does for Clang.
inline std::vector<std::size_t> line_starts_of(std::string_view text) {
  std::vector<std::size_t> starts = {0};
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && !text.substr(at).starts_with("\r\n"))) starts.push_back(at + 1);
  }
  return starts;
}

}  // namespace lds
