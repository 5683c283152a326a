#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <variant>

#include "analyzer/core/kernel.h"

namespace clang {
class FunctionDecl;
class ValueDecl;
}  // namespace clang

namespace lds {

/// A pointer some bytes past one that is not known.
struct Displaced {
  std::int64_t bytes = 0;
  bool operator==(const Displaced&) const = default;
};

/// The unknown integer that a variable was last given. A test of one copy of it tells of all the others.
struct SymbolicInt {
  const clang::ValueDecl* first_holder = nullptr;
  bool operator==(const SymbolicInt&) const = default;
};

/// A pointer to an array that has the addresses of a kernel's arguments, as cudaLaunchKernel takes it.
struct PackedArguments {
  const clang::ValueDecl* array = nullptr;
  bool operator==(const PackedArguments&) const = default;
};

/// A function stands for a pointer to it, and for a std::function that holds it.
using HostScalar =
    std::variant<std::int64_t, double, const clang::FunctionDecl*, Displaced, SymbolicInt, PackedArguments>;

/// The known scalars of a host object, by byte offset. An empty value is an unknown one.
class HostValue {
 public:
  HostValue() = default;
  static HostValue of(HostScalar scalar);

  template <class T>
  std::optional<T> get(std::int64_t offset = 0) const {
    const auto found = scalars_.find(offset);
    if (found == scalars_.end() || !std::holds_alternative<T>(found->second)) return std::nullopt;
    return std::get<T>(found->second);
  }

  static HostValue from_integers(const KnownIntegers& integers);
  KnownIntegers integers() const;
  bool is_unknown() const { return scalars_.empty(); }

  /// Puts a number in the place of each copy of `symbolic`. With no number, it forgets that they are copies.
  void settle(SymbolicInt symbolic, std::optional<std::int64_t> number);

  HostValue slice(std::int64_t offset, std::int64_t bytes) const;
  void assign(std::int64_t offset, std::int64_t bytes, const HostValue& part);

  /// Keeps what holds for both.
  void join(const HostValue& other);

  bool operator==(const HostValue&) const = default;

 private:
  std::map<std::int64_t, HostScalar> scalars_;
};

/// What is known of the host's variables at one point of the program.
struct HostState {
  bool reachable = true;
  std::map<const clang::ValueDecl*, HostValue> variables;
  std::set<const clang::ValueDecl*> escaped;  ///< They may change behind our back, so nothing is kept of them.

  static HostState unreachable() { return {.reachable = false}; }

  void settle(SymbolicInt symbolic, std::optional<std::int64_t> number) {
    for (auto& [variable, value] : variables) value.settle(symbolic, number);
  }

  /// Keeps what holds on both paths.
  void join(const HostState& other);

  bool operator==(const HostState&) const = default;
};

}  // namespace lds
