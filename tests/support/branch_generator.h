#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace lds::test {

struct BranchyKernel {
  std::string source;
  unsigned setup_line = 0;  ///< It fills and reads every array, so that the optimiser deletes nothing.
  /// By "line symbol", for all other lines. They are worked out lane by lane from the bank model, with no compiler.
  std::map<std::string, std::uint64_t> cycles;
};

/// Kernels whose waves take different branches to like accesses, which LLVM is apt to merge: in `if`, `?:` and
/// `switch`, in loops, and through a helper and a macro. Two of their arrays have the same name.
std::vector<BranchyKernel> generate_branchy_kernels(unsigned seed, unsigned count, const std::string& architecture);

}  // namespace lds::test
