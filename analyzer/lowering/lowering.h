#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "analyzer/lowering/ir/lowered_kernel.h"
#include "model/hardware/architecture.h"

namespace llvm {
class Module;
}

namespace lds {

struct Optimisation {
  unsigned level = 3;
  bool by_ptxas = true;
  bool approximates_division = false;
  bool separates_conditionals = false;  ///< `c ? a[i] : b[j]` becomes two accesses, which no compiler makes of it.
  bool is_done = false;                 ///< Another compiler has optimised the IR, so only the back end is left to run.
  bool lists_barriers = false;
};

/// Leaves one instruction for each access in the source. It is not for counting, but for telling those accesses apart.
inline constexpr Optimisation kAsWritten = {.level = 0, .separates_conditionals = true, .lists_barriers = true};

/// Kernels with the memory instructions that the target issues for them. It owns their IR.
class LoweredModule {
 public:
  /// Works on a copy of `source`, which may be any module of IR for the target's vendor. It need not come from Clang.
  LoweredModule(const llvm::Module& source, std::span<const std::string> symbols, const Architecture& target,
                Optimisation optimisation);
  LoweredModule(const LoweredModule&) = delete;
  LoweredModule& operator=(const LoweredModule&) = delete;
  ~LoweredModule();

  void verify() const;

  /// In the order of `symbols`.
  const std::vector<LoweredKernel>& kernels() const { return kernels_; }

 private:
  std::unique_ptr<llvm::Module> module_;
  std::vector<LoweredKernel> kernels_;
};

/// A copy of some kernels, with the work done that all their lowerings would repeat. It serves as their `source`.
std::unique_ptr<llvm::Module> prepare_for_lowering(const llvm::Module& source, std::span<const std::string> symbols,
                                                   const Architecture& target);

/// What LLVM's back end gives a kernel for an AMD GPU. It is unset for NVIDIA, and if the back end fails.
std::optional<RegisterUse> count_registers(const llvm::Module& source, const std::string& symbol,
                                           const Architecture& target, Optimisation optimisation);

/// Runs LLVM's verifier, and throws std::logic_error if lowering has left IR that is not valid.
void verify_lowered(const llvm::Module& module);

}  // namespace lds
