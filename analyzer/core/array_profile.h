#pragma once

#include <cstdint>
#include <vector>

#include "analyzer/core/array_source.h"
#include "analyzer/core/safety_facts.h"
#include "analyzer/core/tile_map.h"
#include "model/layout/array_workload.h"

namespace lds {

/// One instance of a variable in shared memory.
struct SurveyedArray {
  ArrayId id;
  ArraySource source;
  ArrayShape shape;  ///< Its padding is only what looks like some.
  TileMap tiles;
};

/// The places that one access, as it is written, may touch.
struct TouchedOffsets {
  bool is_known = true;
  std::vector<std::pair<std::int32_t, std::int32_t>> offsets_and_lanes;  ///< Sorted, and each once.
};

/// An access in the source, which some of an array's samples are of.
struct SampledSite {
  Location location;
  std::optional<std::size_t> use;  ///< Among those of the array's TileMap.
  std::string tile;                ///< As in SourceAccess.

  auto operator<=>(const SampledSite&) const = default;
};

/// All that it takes to choose another layout for an array, and to check an edit, for one launch.
struct ArrayProfile {
  ArrayId id;
  ArraySource source;
  TileMap tiles;
  ArrayWorkload workload;
  std::vector<SampledSite> sites;
  bool is_sampled = true;                  ///< Otherwise the budget ran out, and the workload is empty.
  std::vector<TouchedOffsets> as_written;  ///< If it may be edited.
  bool is_certain = true;                  ///< Those are all that it touches.
  bool padding_is_unused = false;          ///< Whatever the arguments and the grid.
  bool is_beside_dynamic = false;          ///< The launch asks for more shared memory, of a size that is not followed.
  std::optional<SourceFacts> facts;        ///< If an edit of it may be safe.
  RowProof rows;                           ///< If its subscripts may be rewritten.
};

}  // namespace lds
