#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "analyzer/core/refusal.h"
#include "analyzer/frontend/arrays/reachable_code.h"

namespace lds {

inline constexpr std::int64_t kWidestVector = 16;

/// What becomes of an array's element, through every reference and pointer that is made of it.
struct ElementUse {
  std::int64_t whole_bytes = 1;    ///< It is read or written as part of an aligned vector this wide.
  std::optional<Refusal> refusal;  ///< How it may lead to other elements. The line is left to the caller.
};

ElementUse follow_element(const ReachableCode& code, const ReachableCode::Mention& element);

}  // namespace lds
