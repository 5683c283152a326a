#pragma once

// What a cubin says beside its code: the chip, each kernel's arguments and limits, and the constant banks.

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/hardware/gpu.h"
#include "model/hardware/launch_shape.h"

namespace lds {

/// Some bytes of a constant bank.
struct BankRange {
  unsigned start = 0;
  unsigned bytes = 0;

  bool contains(std::int64_t offset) const {
    return offset >= std::int64_t{start} && offset < std::int64_t{start} + bytes;
  }
};

struct CubinKernel {
  std::string symbol;
  std::vector<BankRange> arguments;  ///< In bank 0, in their order.
  std::optional<Dim3> required_block;
  std::optional<Dim3> largest_block;
  std::optional<Dim3> cluster;
  std::uint64_t static_shared_bytes = 0;
  std::string compiler_constants;  ///< Bank 2, which has its jump tables.
  std::optional<RegisterUse> register_use;
};

/// A `__constant__` variable.
struct ConstantVariable {
  std::string symbol;
  BankRange place;
};

struct Cubin {
  unsigned sm = 0;  ///< 90 for sm_90.
  std::vector<CubinKernel> kernels;
  std::string user_constants;  ///< Bank 3.
  std::vector<ConstantVariable> variables;
  /// It may call a function of the user's through the ABI, and not only `printf` and the like.
  bool has_separate_functions = false;

  /// From sm_90 on, the system keeps the start of a block's shared memory for itself.
  std::int64_t first_shared_address() const { return sm >= 90 ? 1024 : 0; }
};

/// Throws InputError if it is no cubin, is damaged, or is for a chip before sm_80.
Cubin read_cubin(llvm::StringRef bytes);

}  // namespace lds
