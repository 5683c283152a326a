#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string_view>

namespace lds {

/// The kinds of memory instruction that have a bank rule of their own.
enum class Operation : std::uint8_t {
  load,
  store,
  load_pair,   ///< Two addresses a lane: ds_read2.
  store_pair,  ///< ds_write2.
  atomic,
  atomic_increment,  ///< Adds the constant 1 and returns nothing.
  compare_swap,
  matrix_load,   ///< ldmatrix.
  matrix_store,  ///< stmatrix.
  async_copy,    ///< cp.async.ca.
};

/// As architecture files spell them, in the order of Operation.
inline constexpr std::array<std::string_view, 10> kOperationNames = {
    "load",         "store",       "load_pair",    "store_pair", "atomic", "atomic_increment",
    "compare_swap", "matrix_load", "matrix_store", "async_copy"};

/// The counter that an instruction's cycles go to.
enum class AccessKind : std::uint8_t { load, store, atomic, async_copy };

/// What the bank model needs to know of an instruction.
struct InstructionShape {
  Operation operation = Operation::load;
  unsigned bytes = 4;     ///< For each lane and address.
  unsigned matrices = 0;  ///< Of a matrix instruction: eight lanes give the rows of each.

  /// The alignment without which the instruction has no prediction.
  unsigned alignment() const;
  unsigned addresses_per_lane() const;
  AccessKind kind() const;

  auto operator<=>(const InstructionShape&) const = default;
};

std::string_view name_of(Operation operation);
std::string_view name_of(AccessKind kind);

}  // namespace lds
