#pragma once

// An edit changes which element lies past the end of a row, so it is safe only if no index gets there. This turns that
// question into one that the evaluator can answer. Each subscript `tile[y][x]` of a kernel gets a check,
//
//     if (x >= ROW) marker = 0;
//
// with a marker of its own in shared memory. If the evaluator finds that no lane may ever store to the marker, the
// index stays within its row. The outermost index has no check, since past its end there is no element in any layout.

#include <map>
#include <optional>
#include <string>

#include "analyzer/lowering/lowering.h"
#include "model/hardware/launch_shape.h"
#include "model/layout/layout.h"

namespace lds {

/// What the checks may take for granted of the conditions that the subscripts stand under.
enum class Guards : std::uint8_t {
  /// Nothing. Each branch may go either way, but for the exits of the loops whose variables feed an index.
  ignored,
  /// All of them. LLVM's optimiser runs first, as it can bound values that the evaluator only knows to be unknown.
  used,
};

struct RowCheck {
  ArrayId array;
  bool is_of_padding = false;  ///< It fails already where the row's padding starts.
  Location location;
};

/// A kernel whose only accesses to shared memory are the failures of its checks.
class RowChecks {
 public:
  /// `source` is the IR as Clang emits it, in which each subscript still is an instruction of its own.
  RowChecks(const llvm::Module& source, const std::string& symbol, const Architecture& target, const Dim3& block,
            const std::map<ArrayId, ArrayShape>& arrays, Guards guards);

  const LoweredKernel& kernel() const { return kernel_; }

  /// All those that LLVM has not proved.
  const std::map<ArrayId, RowCheck>& by_marker() const { return by_marker_; }

  /// Whether all those are in the kernel itself. A recursive function is not, and the evaluator does not enter it.
  bool are_all_inlined() const { return are_all_inlined_; }

 private:
  std::optional<LoweredModule> lowered_;
  LoweredKernel kernel_;
  std::map<ArrayId, RowCheck> by_marker_;
  bool are_all_inlined_ = true;
};

}  // namespace lds
