#include "analyzer/fix/occupancy.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace lds {

std::optional<std::int64_t> dynamic_bytes_of(const LaunchResult& launch) {
  if (launch.prediction.dynamic_shared_bytes) return launch.prediction.dynamic_shared_bytes;
  if (!launch.orders.empty()) return launch.checked_order()->dynamic_bytes();
  return llvm::any_of(launch.arrays, std::mem_fn(&ArrayProfile::is_beside_dynamic)) ? std::nullopt
                                                                                    : std::optional<std::int64_t>(0);
}

std::optional<unsigned> blocks_per_unit(const KernelPrediction& kernel, const Architecture& target,
                                        std::int64_t shared_bytes) {
  if (!target.occupancy) return std::nullopt;
  return target.occupancy->blocks_that_fit(llvm::divideCeil(volume(kernel.block), target.wave_size), shared_bytes,
                                           kernel.register_use.value_or(RegisterUse()).registers);
}

}  // namespace lds
