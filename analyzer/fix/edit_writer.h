#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analyzer/core/array_source.h"
#include "analyzer/core/report.h"
#include "model/layout/layout.h"

namespace lds {

struct WrittenEdit {
  std::vector<TextEdit> edits;
  std::string new_extent;          ///< If it changes.
  std::optional<Refusal> refusal;  ///< If set, why there are no edits.
};

/// A file's text, with what each edit needs to know of it.
struct EditableText {
  explicit EditableText(std::string_view whole);

  std::string_view text;
  bool is_tight;  ///< It has no blanks around operators.
  std::vector<std::size_t> line_starts;
};

/// Puts a layout into the text of the array's file. `shape` is that of any instance.
WrittenEdit write_edit(const ArraySource& source, const ArrayShape& shape, const Layout& layout,
                       const EditableText& text);

}  // namespace lds
