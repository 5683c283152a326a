#include "analyzer/cost/shared_tally.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

#include <llvm/ADT/StringRef.h>
#include "analyzer/cost/pattern_cost.h"
#include "analyzer/cost/scattered_lanes.h"

namespace lds {
namespace {

/// For an instruction that has no rule. A permute has no banks to conflict in, and NVIDIA's counter of conflicts leaves
/// out what its asynchronous units do.
bool may_add_conflicts(const MemoryInstruction& instruction) {
  const auto is_of = [&](llvm::StringRef family) { return llvm::StringRef(instruction.name).contains(family); };
  return instruction.coverage != Coverage::permute &&
         llvm::none_of(std::array{"cp.", "wgmma", "tcgen05", "mbarrier", "fence"}, is_of);
}

class Tallier {
 public:
  Tallier(const AccessProfile& profile, const LoweredKernel& kernel, const Architecture& target)
      : profile_(profile), kernel_(kernel), target_(target) {}

  /// Notes an execution in `tally`, and returns what it adds to the counters.
  Cycles add(const Execution& execution, SharedTally& tally) {
    const MemoryInstruction& instruction = kernel_.instructions[execution.instruction];
    const Pattern& pattern = profile_.patterns[execution.pattern];
    tally.runs = true;
    if (is_left_out(instruction, target_))
      return {Count(), may_add_conflicts(instruction) ? Count::unknown() : Count()};
    tally.in_unknown_memory |= pattern.in_unknown_memory;
    const auto& cost = cost_of(execution.pattern, instruction.shape);
    if (!cost || pattern.in_unknown_memory || instruction.coverage == Coverage::unfollowed) {
      tally.unpredicted = true;
      tally.address_cause.join(pattern.cause);
      return {Count::unknown(), Count::unknown()};
    }

    const auto& [least, when_run, most] = *cost;
    tally.ways = larger(tally.ways, {std::max(when_run.ways, 1U), std::max(most.ways, 1U)});
    const auto times = static_cast<double>(execution.times);
    tally.weighed += {times * when_run.cycles, times * when_run.conflict_cycles};
    if (when_run.ways > 1 &&
        (!tally.worst || when_run.conflict_cycles > tally.worst->cost.conflict_cycles ||
         when_run.ways > tally.worst->cost.ways) &&
        when_run.ways == tally.ways.low) {
      tally.worst = {when_run, pattern.addresses,
                     pattern.scatter && (when_run.colliding & ~pattern.scatter->cohort) != 0};
    }
    add_expectation(execution, most, tally);
    if (least.cycles != most.cycles) {
      tally.address_cause.join(pattern.cause);
      tally.active_cause.join(pattern.active.cause);
    }
    Cycles cycles{Count{least.cycles, most.cycles} * execution.times,
                  Count{std::min(least.conflict_cycles, most.conflict_cycles), most.conflict_cycles} * execution.times};
    if (!pattern.scatter && most.ways > (tally.picture ? tally.picture->cost.ways : 0))
      tally.picture = {most, pattern.addresses, false, pattern.active.may};
    const Cause repetition = profile_.repetition_of(execution.instruction);
    tally.repetition_cause.join(repetition);
    if (repetition || instruction.coverage == Coverage::retried) {
      cycles = {Count::unknown(), most.conflict_cycles == 0 ? Count() : Count::unknown()};
    }
    return cycles;
  }

 private:
  void add_expectation(const Execution& execution, const BankCost& most, SharedTally& tally) {
    const Pattern& pattern = profile_.patterns[execution.pattern];
    const InstructionShape& shape = kernel_.instructions[execution.instruction].shape;
    ScatteredLanes::Mean mean{static_cast<double>(most.ways), static_cast<double>(most.cycles),
                              static_cast<double>(most.conflict_cycles)};
    if (pattern.scatter && pattern.scatter->is_random && most.ways > 1) {
      const auto [entry, is_new] = means_.try_emplace({execution.pattern, shape});
      if (is_new) entry->second = ScatteredLanes(pattern, shape, *target_.rule_for(shape), 0).mean(target_);
      mean = entry->second;
      tally.has_random_addresses = true;
    }
    tally.expected_ways = std::max(tally.expected_ways, mean.ways);
    tally.expected_cycles += mean.cycles * static_cast<double>(execution.times);
    tally.expected_conflicts += mean.conflict_cycles * static_cast<double>(execution.times);
  }

  const std::optional<CostRange<BankCost>>& cost_of(unsigned pattern, const InstructionShape& shape) {
    const auto [entry, is_new] = costs_.try_emplace({pattern, shape});
    if (is_new) entry->second = bank_cost_of(profile_.patterns[pattern], shape, target_);
    return entry->second;
  }

  const AccessProfile& profile_;
  const LoweredKernel& kernel_;
  const Architecture& target_;
  std::map<std::pair<unsigned, InstructionShape>, std::optional<CostRange<BankCost>>> costs_;
  std::map<std::pair<unsigned, InstructionShape>, ScatteredLanes::Mean> means_;
};

}  // namespace

bool is_left_out(const MemoryInstruction& instruction, const Architecture& target) {
  if (instruction.coverage == Coverage::modelled || instruction.coverage == Coverage::retried)
    return target.rule_for(instruction.shape) == nullptr;
  return instruction.coverage == Coverage::no_rule || instruction.coverage == Coverage::permute;
}

SharedTallies tally_shared(const AccessProfile& profile, const LoweredKernel& kernel,
                           std::span<const unsigned> group_of, std::size_t groups, const Architecture& target) {
  SharedTallies result{std::vector<SharedTally>(groups)};
  Tallier tallier(profile, kernel, target);
  for (const auto& [index, work] : llvm::enumerate(profile.alternatives)) {
    std::vector<Cycles> by_group(groups);
    decltype(result.cycles_by_kind) by_kind;
    Count conflicts;
    Cycles outside_loops;
    for (const Execution& execution : work.executions) {
      const MemoryInstruction& instruction = kernel.instructions[execution.instruction];
      const unsigned group = group_of[execution.instruction];
      const Cycles cycles = tallier.add(execution, result.groups[group]);
      by_group[group] += cycles;
      conflicts += cycles.conflicts;
      if (!profile.repetition_of(execution.instruction)) outside_loops += cycles;
      for (const auto& [kind, sum] : llvm::enumerate(by_kind)) {
        if (kind == static_cast<std::size_t>(instruction.shape.kind()) || instruction.coverage == Coverage::unfollowed)
          sum += cycles.all;
      }
    }
    const auto fold = [first = index == 0](auto& so_far, const auto& next) {
      so_far = first ? next : either(so_far, next);
    };
    for (const auto& [tally, cycles] : llvm::zip(result.groups, by_group)) fold(tally.cycles, cycles);
    for (const auto& [total, sum] : llvm::zip(result.cycles_by_kind, by_kind)) fold(total, sum);
    fold(result.conflict_cycles, conflicts);
    fold(result.outside_loops, outside_loops);
  }
  const auto kinds_of_block = static_cast<double>(profile.alternatives.size());
  for (SharedTally& tally : result.groups)
    tally.weighed = {tally.weighed.all / kinds_of_block, tally.weighed.conflicts / kinds_of_block};
  return result;
}

}  // namespace lds
