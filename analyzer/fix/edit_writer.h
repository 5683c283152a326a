// Puts a layout into the declaration and the subscripts of an array.
#pragma once

#include <span>

#include "analyzer/core/tile_map.h"
#include "analyzer/fix/editable_text.h"
#include "model/layout/layout.h"

namespace lds {

struct ArrayRewrite {
  ArraySource source;
  ArrayShape shape;  ///< That of any instance.
  Layout layout;
  /// The knob that the row's extent ends in, as in `[TILE + PAD]`. If there is one, a swizzle leaves the extent as it
  /// is written, and sets the knob to 0.
  const Knob* padding = nullptr;
  std::string kernel;  ///< As in FlatIndices.
};

WrittenEdit write_edit(const ArrayRewrite& rewrite, const EditableText& text);

/// The indices of a flat array or tile, and the declaration before which a function for them can stand.
struct FlatIndices {
  std::string name;
  std::vector<SourceSpan> indices;
  std::optional<SourceSpan> first_function;
  std::string kernel;   ///< One that uses it. This tells it from other arrays of the same name.
  std::string subject;  ///< What the comment calls it, if that is not its name.
};

/// Passes each index through a new function, which gives the element's place in the layout.
void map_indices(const FlatIndices& tile, const Layout& layout, const EditableText& text, EditBuilder& edit);

/// The extent of a flat array or a row that has room for the free elements of a layout that leaves some.
std::string extent_with_gaps(const Extent& extent, std::int64_t elements, const Layout& layout,
                             const EditableText& text);

}  // namespace lds
