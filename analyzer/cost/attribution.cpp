#include "analyzer/cost/attribution.h"

#include <llvm/ADT/STLExtras.h>

#include "analyzer/lowering/ir/merged_locations.h"

namespace lds {
namespace {

/// Code as it is written takes more steps than optimised code, so it gets this many times the budget.
constexpr std::int64_t kBudgetFactor = 2;

bool may_stand_for_several(const KernelView& view, const MemoryInstruction& instruction) {
  // Branches within a library all lead back to the same call of the user's.
  const auto is_elsewhere = [&](const Sources& branch) {
    const SourceAccess& first = view.source_of(instruction.sources.front());
    const SourceAccess& other = view.source_of(branch.front());
    return other.location != first.location || other.written_at() != first.written_at();
  };
  if (instruction.coverage == Coverage::conflict_free) return false;
  return instruction.arrays.size() > 1 || llvm::any_of(instruction.other_branches, is_elsewhere);
}

/// The branches of an instruction, each as an instruction of its own, with the instructions that it has as written.
using FoundBranches = std::vector<std::pair<MemoryInstruction, std::vector<unsigned>>>;

FoundBranches find_branches(MemoryInstruction merged, const LoweredKernel& as_written,
                            const std::multimap<LocationKey, unsigned>& by_location) {
  std::vector<Sources> all_sources = std::exchange(merged.other_branches, {});
  all_sources.insert(all_sources.begin(), merged.sources);
  FoundBranches found;
  for (const Sources& sources : all_sources) {
    // The accesses of one macro all have its location, and differ only in their arrays.
    std::map<std::vector<ArrayId>, std::vector<unsigned>> by_arrays;
    for (const auto& [key, index] : llvm::make_range(by_location.equal_range(key_of(sources.front())))) {
      const MemoryInstruction& written = as_written.instructions[index];
      const bool is_in_its_arrays =
          merged.arrays.empty() || written.arrays.empty() ||
          llvm::any_of(written.arrays, [&](const ArrayId& array) { return llvm::is_contained(merged.arrays, array); });
      const bool is_in_its_space =
          written.space == merged.space || written.space == Space::either || merged.space == Space::either;
      if (written.shape.kind() == merged.shape.kind() && is_in_its_arrays && is_in_its_space)
        by_arrays[written.arrays].push_back(index);
    }
    for (auto& [arrays, instructions] : by_arrays) {
      MemoryInstruction& branch = found.emplace_back(merged, std::move(instructions)).first;
      branch.sources = sources;
      if (!arrays.empty()) branch.arrays = arrays;
    }
  }
  return found;
}

/// Marks the other instructions as free of conflicts, so that a count of conflicts or sectors skips their addresses.
void leave_out_all_but(const BranchTable& table, LoweredKernel& as_written) {
  std::set<std::size_t> needed;
  for (const std::vector<Branch>& branches : llvm::make_second_range(table)) {
    for (const Branch& branch : branches) needed.insert(branch.as_written.begin(), branch.as_written.end());
  }
  for (const auto& [index, instruction] : llvm::enumerate(as_written.instructions)) {
    if (!needed.contains(index)) instruction.coverage = Coverage::conflict_free;
  }
}

}  // namespace

bool Attribution::is_needed(const KernelView& optimised) {
  return llvm::any_of(optimised.lowered().instructions, [&](const MemoryInstruction& instruction) {
    return may_stand_for_several(optimised, instruction);
  });
}

Attribution::Attribution(const KernelView& optimised, const LoweredKernel& as_written)
    : target_(optimised.target()), as_written_(as_written), kernel_(optimised.lowered()) {
  std::multimap<LocationKey, unsigned> by_location;
  for (const auto& [index, written] : llvm::enumerate(as_written.instructions)) {
    if (written.engine != Engine::block_barrier) by_location.emplace(key_of(written.sources.front()), index);
  }

  for (const auto& [index, merged] : llvm::enumerate(optimised.lowered().instructions)) {
    if (!may_stand_for_several(optimised, merged)) continue;
    FoundBranches found = find_branches(merged, as_written, by_location);
    if (found.empty()) continue;
    kernel_.instructions[index] = found.front().first;
    if (found.size() == 1) continue;
    std::vector<Branch>& branches = branches_[index];
    for (auto& [instruction, written] : found) {
      const std::size_t number = branches.empty() ? index : kernel_.instructions.size();
      if (number != index) kernel_.instructions.push_back(std::move(instruction));
      branches.push_back({static_cast<unsigned>(number), std::move(written)});
    }
  }
  leave_out_all_but(branches_, as_written_);
}

ServedTogether Attribution::apply(EvaluationRequest request, AccessProfile& profile) const {
  const auto is_merged = [&](const Execution& execution) { return branches_.contains(execution.instruction); };
  const auto has_merged = [&](const std::vector<Execution>& executions) { return llvm::any_of(executions, is_merged); };
  if (llvm::none_of(profile.alternatives, [&](const Workload& work) { return has_merged(work.executions); }) &&
      llvm::none_of(profile.waves, has_merged))
    return {};

  const auto* global = std::get_if<CountGlobal>(&request.goal);
  request.goal = global != nullptr ? Goal(CountGlobal{global->sector_bytes}) : CountShared();
  request.steps = std::min(request.steps, std::numeric_limits<std::int64_t>::max() / kBudgetFactor) * kBudgetFactor;
  BranchMatcher matcher(kernel_, as_written_, memo_.evaluate(as_written_, request), target_, request.space());
  const bool can_share_out = profile.alternatives.size() == 1 && profile.ending == Ending::complete;
  for (Workload& work : profile.alternatives)
    matcher.assign(branches_, profile.patterns, can_share_out, work.executions);
  for (std::vector<Execution>& wave : profile.waves) matcher.assign(branches_, profile.patterns, false, wave);

  for (UnknownTripCount& loop : profile.unknown_loops) {
    for (const auto& [merged, branches] : branches_) {
      if (!loop.instructions.contains(merged)) continue;
      for (const Branch& branch : branches) loop.instructions.insert(branch.instruction);
    }
  }
  profile.guessed_sources = matcher.has_guessed();
  return matcher.served_together();
}

}  // namespace lds
