#pragma once

#include <cstdint>
#include <vector>

#include "analyzer/core/array_source.h"
#include "analyzer/core/safety_facts.h"
#include "model/layout/array_workload.h"

namespace lds {

/// The places that one access, as it is written, may touch.
struct TouchedOffsets {
  bool is_known = true;
  std::vector<std::pair<std::int32_t, std::int32_t>> offsets_and_lanes;  ///< Sorted, and each once.
};

/// All that it takes to choose another layout for an array, and to check an edit, for one launch.
struct ArrayProfile {
  ArrayId id;
  ArraySource source;
  ArrayWorkload workload;
  bool is_sampled = true;                  ///< Otherwise the budget ran out, and the workload is empty.
  std::vector<TouchedOffsets> as_written;  ///< If it may be edited.
  bool is_certain = true;                  ///< Those are all that it touches.
  bool padding_is_unused = false;          ///< Whatever the arguments and the grid.
  bool is_beside_dynamic = false;          ///< The launch asks for more shared memory, of a size that is not followed.
  SourceFacts facts;                       ///< This and the next are filled in if it may be edited.
  RowProof rows;
};

}  // namespace lds
