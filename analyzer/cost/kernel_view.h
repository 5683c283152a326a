#pragma once

#include <map>
#include <string>
#include <tuple>

#include "analyzer/core/source_map.h"
#include "analyzer/core/thresholds.h"
#include "analyzer/evaluate/access_profile.h"
#include "analyzer/lowering/ir/lowered_kernel.h"

namespace lds {

/// A lowered kernel, with the way back to its source.
class KernelView {
 public:
  KernelView(const SourceMap& source_map, const Kernel& kernel, const LoweredKernel& lowered,
             const Architecture& target, Thresholds thresholds)
      : source_map_(source_map), kernel_(kernel), lowered_(lowered), target_(target), thresholds_(thresholds) {}

  const Kernel& kernel() const { return kernel_; }
  const LoweredKernel& lowered() const { return lowered_; }
  const Architecture& target() const { return target_; }
  const Thresholds& thresholds() const { return thresholds_; }

  /// The source access number `index` of those that an instruction serves.
  const SourceAccess& source_of(const MemoryInstruction& instruction, std::size_t index = 0) const;
  const SourceAccess& source_of(const llvm::Instruction* instruction) const;

  Location location_of(const llvm::DILocation* location) const { return source_at(location, false, "").location; }

  /// What a value depends on, such as "'pitch'" or "the data read at line 12".
  std::string describe(const Cause& cause) const;

 private:
  const SourceAccess& source_at(const llvm::DILocation* location, bool writes, const std::string& array) const;

  const SourceMap& source_map_;
  const Kernel& kernel_;
  const LoweredKernel& lowered_;
  const Architecture& target_;
  Thresholds thresholds_;
  mutable std::map<std::tuple<const llvm::DILocation*, bool, std::string>, SourceAccess> sources_;
};

}  // namespace lds
