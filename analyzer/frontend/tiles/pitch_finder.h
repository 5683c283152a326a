#pragma once

#include "analyzer/frontend/tiles/constants.h"
#include "analyzer/frontend/tiles/tile_flow.h"

namespace lds {

/// A pitch, without its knobs.
struct FoundPitch {
  Pitch pitch;
  const clang::Expr* expression = nullptr;  ///< One of its occurrences.
  std::set<std::size_t> uses;               ///< Those of the flow whose addresses have it.
};

/// Each constant that may be the distance between a tile's rows: a row length, or a factor of a variable in an index.
/// Which of them really is one, only the addresses can tell.
std::vector<FoundPitch> find_pitches(const KernelCode& code, Constants& constants, const TileFlow& flow);

/// Takes the text of a size apart. It counts in `unit`, and is the sum of `terms`.
std::optional<SizeText> read_size(const KernelCode& code, Constants& constants,
                                  llvm::ArrayRef<KernelCode::Mention> terms, std::int64_t unit);

}  // namespace lds
