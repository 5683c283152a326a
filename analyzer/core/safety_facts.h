#pragma once

// What fix/edit_safety.cpp needs to know of one array in one kernel.

#include <cstdint>
#include <optional>
#include <string>

#include "analyzer/core/caveat.h"

namespace lds {

/// From cost/row_proof.h.
struct RowProof {
  std::optional<Location> overrun;  ///< The first subscript whose index is not shown to stay within its row.
  bool uses_guards = false;         ///< It rests on the conditions that the subscripts stand under.
  bool may_use_padding = false;

  /// Adds the proof for another block.
  void join(const RowProof& other) {
    if (!overrun) overrun = other.overrun;
    uses_guards |= other.uses_guards;
    may_use_padding |= other.may_use_padding;
  }
};

/// From frontend/arrays/. Each caveat is the first thing found that another build could change.
struct SourceFacts {
  std::optional<Caveat> of_accesses;         ///< In the declaration, the indices, or what becomes of the elements.
  std::optional<Caveat> of_guards;           ///< Anywhere in the kernel.
  std::optional<Caveat> of_other_arrays;     ///< In which shared variables the kernel has, or in their sizes.
  std::optional<Location> constant_overrun;  ///< A constant index that lies outside its row.
  std::string term_in_use;                   ///< A name in the `PAD` of `[TILE + PAD]` that other code uses too.
  std::string fragile_neighbour;    ///< Another array that may be viewed as vectors wider than its declared alignment.
  std::int64_t declared_bytes = 0;  ///< Of all the kernel's shared variables, whether the optimiser keeps them or not.
};

}  // namespace lds
