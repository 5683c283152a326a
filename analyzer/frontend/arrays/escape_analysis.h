#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "analyzer/core/refusal.h"
#include "analyzer/frontend/clang/reachable_code.h"

namespace lds {

inline constexpr std::int64_t kWidestVector = 16;

/// What becomes of an array's element, through every reference and pointer that is made of it.
struct ElementUse {
  std::int64_t whole_bytes = 1;                ///< It is read or written as part of an aligned vector this wide.
  std::optional<Refusal> refusal;              ///< How it may lead to other elements. The line is left to the caller.
  std::vector<ReachableCode::Mention> steps;   ///< The explicit casts and the calls that it passes through.
  std::vector<const clang::VarDecl*> aliases;  ///< The references and pointers that it is kept in.
};

ElementUse follow_element(const ReachableCode& code, const ReachableCode::Mention& element);

}  // namespace lds
