#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace lds {

/// The #include lines that a file opens with, before any code or any other directive. Comments may stand among them,
/// and so may `#pragma once`, which means nothing in the file that is compiled.
class OpeningIncludes {
 public:
  /// The text must be followed by a NUL.
  explicit OpeningIncludes(llvm::StringRef source);

  /// Those lines alone, so files with different comments have the same. It is empty if there are none.
  const std::string& text() const { return text_; }

  /// Where the last of them ends in the source.
  unsigned end() const { return end_; }

  /// Where a byte of `text()` is in the source.
  unsigned offset_in_source(unsigned offset) const;

 private:
  struct Line {
    unsigned in_text = 0;
    unsigned in_source = 0;
  };

  std::string text_;
  std::vector<Line> lines_;
  unsigned end_ = 0;
};

}  // namespace lds
