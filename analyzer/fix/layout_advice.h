#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "analyzer/fix/proposal.h"

namespace lds {

/// What the user could do by hand about an array that gets no edit. It may be nothing.
struct LayoutAdvice {
  Refusal refusal;               ///< Why there is no edit, or else why there is no layout at all.
  std::optional<Layout> common;  ///< One that suits all the uses.
  /// Otherwise, the best for each kernel by itself that has one, with the index of each of its uses.
  std::vector<std::pair<std::size_t, Layout>> by_use;
  std::vector<Proposal> for_tiles;  ///< In place of those, if the array is made of tiles.
};

/// `refusal` is why the edits that were tried have failed, if any were.
LayoutAdvice find_layout_advice(const FixTarget& array, const std::optional<Refusal>& refusal,
                                const LayoutSearch& search);

}  // namespace lds
