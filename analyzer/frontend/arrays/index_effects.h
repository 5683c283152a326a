#pragma once

#include <cstdint>

namespace clang {
class Expr;
}

namespace lds {

/// What evaluating an expression may do, from least to most.
enum class Effect : std::uint8_t { none, reads_memory, changes_something };

Effect effect_of(const clang::Expr& expression);

}  // namespace lds
