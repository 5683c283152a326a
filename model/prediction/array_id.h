#pragma once

#include <compare>
#include <string>

namespace lds {

/// Tells one variable in shared memory from every other of its file, from the AST through the IR to the edit. It is the
/// variable's mangled name, so two arrays that are both called `tile` differ in it, and so do the instances of one
/// template's array. It does not change when the source is edited. It is empty where the array is not known.
struct ArrayId {
  std::string symbol;

  explicit operator bool() const { return !symbol.empty(); }
  auto operator<=>(const ArrayId&) const = default;
};

}  // namespace lds
