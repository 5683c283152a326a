#pragma once

#include <map>
#include <string>
#include <tuple>

#include "analyzer/core/source_map.h"
#include "analyzer/core/thresholds.h"
#include "analyzer/cost/branch_matcher.h"
#include "analyzer/evaluate/access_profile.h"
#include "analyzer/evaluate/evaluation.h"
#include "analyzer/lowering/ir/lowered_kernel.h"

namespace lds {

class Attribution;
class EvaluationMemo;

struct AttributedProfile : AccessProfile {
  ServedTogether served_together;
};

/// A lowered kernel, with the way back to its source.
class KernelView {
 public:
  KernelView(const SourceMap& source_map, const Kernel& kernel, const LoweredKernel& lowered,
             const Architecture& target, Thresholds thresholds, EvaluationMemo* memo = nullptr)
      : source_map_(source_map),
        kernel_(kernel),
        lowered_(lowered),
        target_(target),
        thresholds_(thresholds),
        memo_(memo) {}

  /// The same kernel, with its executions on the source accesses that `attribution` finds for them.
  KernelView through(const Attribution& attribution) const;

  AttributedProfile evaluate(const EvaluationRequest& request) const;

  const SourceMap& source_map() const { return source_map_; }
  const Kernel& kernel() const { return kernel_; }
  const LoweredKernel& lowered() const { return lowered_; }
  const Architecture& target() const { return target_; }
  const Thresholds& thresholds() const { return thresholds_; }

  /// The source access number `index` of those that an instruction serves.
  const SourceAccess& source_of(const MemoryInstruction& instruction, std::size_t index = 0) const;
  const SourceAccess& source_of(const llvm::Instruction* instruction) const;

  const SourceAccess& source_of(const llvm::DILocation* location) const { return source_at(location, false, {}); }

  /// The arrays that an instruction may access, as far as the IR or else the source tells.
  std::vector<ArrayId> arrays_of(const MemoryInstruction& instruction) const;

  /// Where the accesses stand that an instruction serves or may stand for, other than its first.
  std::set<Location> other_locations_of(const MemoryInstruction& instruction) const;

  /// What a value depends on, such as "'pitch'" or "the data read at line 12".
  std::string describe(const Cause& cause) const;

 private:
  const SourceAccess& source_at(const llvm::DILocation* location, bool writes, const ArrayId& array) const;

  const SourceMap& source_map_;
  const Kernel& kernel_;
  const LoweredKernel& lowered_;
  const Architecture& target_;
  Thresholds thresholds_;
  EvaluationMemo* memo_;
  const Attribution* attribution_ = nullptr;
  mutable std::map<std::tuple<const llvm::DILocation*, bool, ArrayId>, SourceAccess> sources_;
};

}  // namespace lds
