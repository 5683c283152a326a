#pragma once

#include <span>
#include <string_view>

namespace lds {

/// A file built into the program by cmake/Embed.cmake. Its text is followed by a NUL.
struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

}  // namespace lds
