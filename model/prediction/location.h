#pragma once

#include <string>

namespace lds {

/// Lines and columns count from 1. A line of 0 means the file as a whole.
struct Location {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;

  auto operator<=>(const Location&) const = default;
};

/// A line of source and the bytes of it to underline.
struct Excerpt {
  std::string line;
  unsigned begin = 0;
  unsigned end = 0;

  std::string underlined() const { return begin < line.size() ? line.substr(begin, end - begin) : ""; }
};

}  // namespace lds
