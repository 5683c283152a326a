#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "analyzer/fix/fix_target.h"
#include "analyzer/fix/tile_edits.h"

namespace lds {

/// What one of an array's uses does to one tile, or to those accesses of it that have one pitch.
struct TileWorkload {
  std::size_t use = 0;
  std::size_t tile = 0;
  ArrayWorkload workload;  ///< Its offsets count from the tile's start.
  std::set<std::size_t> sites;
  const Architecture* target = nullptr;

  LayoutCase as_case() const { return {&workload, target}; }
};

/// Splits the samples of one of an array's uses among its tiles.
class TileSplitter {
 public:
  TileSplitter(const FixTarget& array, std::size_t use);

  const TileMap& map() const { return profile_.tiles; }

  /// Of the tiles that have samples.
  const std::map<std::size_t, TilePlace>& places() const { return places_; }

  /// As a flat array.
  TileWorkload of_tile(std::size_t tile) const;

  /// As an array with rows of that pitch. None unless those accesses both write and read, and each other access to the
  /// tile has a pitch of its own that does too, or stays within the first row.
  std::optional<TileWorkload> of_pitch(std::size_t pitch) const;

 private:
  const TileUse* use_of(const AccessSample& sample) const;
  TileWorkload gather(std::size_t tile, llvm::function_ref<bool(const TileUse&)> is_wanted) const;
  bool writes_and_reads(std::size_t pitch) const;
  bool is_part_of_another(std::size_t pitch) const;

  const FixTarget& array_;
  std::size_t use_;
  const ArrayProfile& profile_;
  const ArrayWorkload& whole_;
  std::map<std::size_t, TilePlace> places_;
};

/// Where the last byte ends that a workload touches in any row of `row_bytes`.
std::int64_t used_part_of_row(const ArrayWorkload& workload, std::int64_t row_bytes);

}  // namespace lds
