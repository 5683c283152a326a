// Writes the edits that a TileMap suggests.
#pragma once

#include "analyzer/core/tile_map.h"
#include "analyzer/fix/editable_text.h"

namespace lds {

/// A knob's definition if its value were larger by `step`.
std::string stepped_definition(const Knob& knob, std::int64_t step, const EditableText& text);

void set_knob(const Knob& knob, const std::string& definition, EditBuilder& edit);

/// Where one launch has found a tile.
struct TilePlace {
  std::int64_t start = 0;
  std::int64_t end = 0;  ///< The start of the next tile, or else the end of what is touched.
};

/// Adds `pad` to a pitch wherever it is written, and makes room for that in the array and before the tiles behind it.
/// `places` has those of the tiles that are accessed, by their numbers.
WrittenEdit write_pitch(const TileMap& map, const Pitch& pitch, std::int64_t pad,
                        const std::map<std::size_t, TilePlace>& places, const EditableText& text);

/// Puts another expression in place of a pitch, and of that factor of the tile's extent.
void replace_pitch(const TileMap& map, const Pitch& pitch, const std::string& expression, Precedence precedence,
                   EditBuilder& edit);

/// The factor of a size that has room for a padded pitch, such as `(N + 1)` for the pitch `N`. Null if there is none.
const SizeText::Factor* padded_factor_of(const TileMap& map, const Pitch& pitch);

WrittenEdit write_tensor_swizzle(const TensorLayout& layout, const CuteSwizzle& swizzle, const EditableText& text);

/// A number in a size that may stand for something which an edit has changed.
struct ChangedFactor {
  std::string before;
  std::string after;
  double ratio = 1;
};

/// Raises what the launches ask for from `given` bytes to `needed` or a little more, and returns that amount.
std::int64_t grow_launches(const TileMap& map, std::int64_t given, std::int64_t needed, const ChangedFactor& factor,
                           const EditableText& text, EditBuilder& edit);

}  // namespace lds
