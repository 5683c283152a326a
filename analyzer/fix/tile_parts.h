#pragma once

#include <llvm/ADT/STLExtras.h>

#include <deque>

#include "analyzer/fix/proposal.h"
#include "analyzer/fix/tile_workload.h"

namespace lds {

/// The accesses to one tile, or with one pitch, in each of an array's uses.
using Parts = std::vector<const TileWorkload*>;

/// Tells a piece of text from all others, whichever instance it was met in.
using TextKey = std::pair<std::string, PhysicalLocation>;
inline TextKey key_of(const Phrase& phrase) { return {phrase.file, phrase.span.start}; }

double waste_of(const Parts& parts);
std::vector<LayoutCase> cases_of(const Parts& parts);

/// Adds the accesses that a proposal covers, and what the layout would do to them.
void cover(const Parts& parts, const Layout& layout, Proposal& proposal);

/// An array's accesses, sorted by the text that an edit would change.
class TileParts {
 public:
  TileParts(const FixTarget& array, const LayoutSearch& search);

  const FixTarget& array() const { return array_; }
  const std::vector<TileSplitter>& splitters() const { return splitters_; }
  const std::map<ArrayDeclaration, Parts>& by_tile() const { return by_tile_; }
  auto by_tensor() const { return llvm::make_second_range(by_tensor_); }
  auto by_pitch() const { return llvm::make_second_range(by_pitch_); }

  const TileMap& map_of(const TileWorkload* part) const { return splitters_[part->use].map(); }
  const Tile& tile_of(const TileWorkload* part) const { return map_of(part).tiles[part->tile]; }
  const Pitch& pitch_of(const TileWorkload* part) const { return *pitches_.at(part); }

  /// The knob of the part's pitch that is most like a padding, with the elements that each step of it adds. That is a
  /// plain number, and the smallest of those. It is null if the pitch has none.
  std::pair<const Knob*, std::int64_t> best_knob_of(const TileWorkload* part) const;

  /// A copy that lives as long as this does.
  TileWorkload& copy_of(const TileWorkload* part) { return parts_.emplace_back(*part); }

  /// Such as " of 'keys'", unless the tile is the array itself.
  std::string of_tile(const TileWorkload* part) const;
  std::string describe_for(const TileWorkload* part, const Layout& layout) const;

  std::optional<RatedLayout> best_for(const Parts& parts, LayoutConstraints constraints,
                                      llvm::function_ref<bool(const Layout&)> is_wanted = {}) const;

 private:
  bool misaligns_wmma(const Parts& parts, const Layout& layout) const;

  const FixTarget& array_;
  const LayoutSearch& search_;
  std::vector<TileSplitter> splitters_;
  std::deque<TileWorkload> parts_;
  std::map<const TileWorkload*, const Pitch*> pitches_;
  std::map<ArrayDeclaration, Parts> by_tile_;
  /// Text that cannot be edited has no key, so each use of it is kept apart by a number.
  std::map<std::pair<TextKey, std::size_t>, Parts> by_tensor_;
  std::map<std::tuple<ArrayDeclaration, TextKey, std::size_t>, Parts> by_pitch_;
};

}  // namespace lds
