#include "analyzer/cost/branch_matcher.h"

#include <llvm/ADT/STLExtras.h>

#include "analyzer/cost/pattern_cost.h"

namespace lds {

BranchMatcher::BranchMatcher(const LoweredKernel& kernel, const LoweredKernel& as_written,
                             const AccessProfile& written_profile, const Architecture& target, Space space)
    : kernel_(kernel),
      as_written_(as_written),
      target_(target),
      space_(space),
      is_complete_(written_profile.ending == Ending::complete) {
  const bool has_counts = is_complete_ && written_profile.alternatives.size() == 1;
  for (const Workload& work : written_profile.alternatives) {
    for (const auto& [instruction, number, times] : work.executions) {
      const Pattern& pattern = written_profile.patterns[number];
      Written& written = written_[instruction];
      written.most_waste = std::max(written.most_waste, waste_of(pattern, as_written.instructions[instruction].shape));
      if (pattern.scatter) continue;
      const bool is_certain =
          has_counts && pattern.active.must == pattern.active.may && !written_profile.repetition_of(instruction);
      const auto [entry, is_new] =
          written.patterns[pattern.active.may].try_emplace(distances_of(pattern, pattern.active.may));
      entry->second = is_certain && (is_new || entry->second != 0) ? saturating_add(entry->second, times) : 0;
    }
  }
}

BranchMatcher::Distances BranchMatcher::distances_of(const Pattern& pattern, LaneMask lanes) {
  Distances distances;
  for (const unsigned lane : EachLane(lanes))
    distances.push_back(pattern.addresses[lane] - pattern.addresses[lowest_lane(lanes)]);
  return distances;
}

BranchMatcher::Group BranchMatcher::group_of(const std::vector<Branch>& branches, const Pattern& pattern) {
  std::vector<unsigned> accesses;
  accesses.reserve(branches.size());
  for (const Branch& branch : branches) accesses.push_back(branch.as_written.front());
  return {accesses, pattern.active.may, distances_of(pattern, pattern.active.may)};
}

/// The cycles that conflicts may take, or the sectors that may be fetched beyond need.
unsigned BranchMatcher::waste_of(const Pattern& pattern, const InstructionShape& shape) const {
  if (space_ == Space::global) {
    const SectorCost most = sector_cost_of(pattern, shape.bytes, target_).most;
    return most.sectors - most.fewest_sectors;
  }
  const auto cost = bank_cost_of(pattern, shape, target_);
  return cost ? cost->most.conflict_cycles : 0;
}

/// None if the branch never has the pattern, and 0 if it is not certain how often it has.
std::optional<std::uint64_t> BranchMatcher::times_written(const Branch& branch, LaneMask lanes,
                                                          const Distances& distances) const {
  for (const unsigned instruction : branch.as_written) {
    const auto written = written_.find(instruction);
    if (written == written_.end() || !written->second.patterns.contains(lanes)) continue;
    const auto& with_these_lanes = written->second.patterns.at(lanes);
    if (const auto found = with_these_lanes.find(distances); found != with_these_lanes.end()) return found->second;
  }
  return std::nullopt;
}

/// How many of a pattern's `total` executions each branch accounts for. Empty unless they account for exactly all.
std::vector<std::uint64_t> BranchMatcher::shares_of(const std::vector<Branch>& branches, const Pattern& pattern,
                                                    std::uint64_t total) const {
  const Distances distances = distances_of(pattern, pattern.active.may);
  std::vector<std::uint64_t> shares;
  std::uint64_t sum = 0;
  for (const Branch& branch : branches) {
    const std::optional<std::uint64_t> times = times_written(branch, pattern.active.may, distances);
    if (times == 0) return {};
    sum = saturating_add(sum, shares.emplace_back(times.value_or(0)));
  }
  if (sum == total) return shares;

  // One wide execution may also do the work of several iterations of a loop.
  const InstructionShape& wide = kernel_.instructions[branches.front().instruction].shape;
  const unsigned narrow = as_written_.instructions[branches.front().as_written.front()].shape.bytes;
  const std::uint64_t factor = std::max(wide.bytes * wide.addresses_per_lane() / narrow, 1U);
  if (sum != saturating_multiply(total, factor) ||
      llvm::any_of(shares, [&](std::uint64_t share) { return share % factor != 0; }))
    return {};
  for (std::uint64_t& share : shares) share /= factor;
  return shares;
}

/// What the lanes cost that a branch accounts for within a pattern. None if it accounts for no lanes of it.
std::optional<unsigned> BranchMatcher::waste_of_part(const Branch& branch, const Pattern& pattern) const {
  std::optional<unsigned> waste;
  for (const unsigned instruction : branch.as_written) {
    const auto written = written_.find(instruction);
    if (pattern.scatter || written == written_.end()) continue;
    for (const auto& [lanes, known] : written->second.patterns) {
      if ((lanes & ~pattern.active.may) != 0 || !known.contains(distances_of(pattern, lanes))) continue;
      Pattern part = pattern;
      part.active = {lanes, lanes};
      waste = std::max(waste.value_or(0), waste_of(part, kernel_.instructions[branch.instruction].shape));
    }
  }
  return waste;
}

/// The instruction of the branch that is to pay for an execution whole. The others that it may serve are noted.
unsigned BranchMatcher::payer_of(const std::vector<Branch>& branches, const Pattern& pattern) {
  // Each list has the branches that fit in one way, with their waste. The first list that has any decides.
  std::vector<std::pair<unsigned, unsigned>> whole;
  std::vector<std::pair<unsigned, unsigned>> in_part;
  std::vector<std::pair<unsigned, unsigned>> running;
  const Distances distances = distances_of(pattern, pattern.active.may);
  for (const Branch& branch : branches) {
    if (!pattern.scatter && times_written(branch, pattern.active.may, distances))
      whole.emplace_back(branch.instruction, 0);
    if (const std::optional<unsigned> waste = waste_of_part(branch, pattern))
      in_part.emplace_back(branch.instruction, *waste);
    for (const unsigned instruction : branch.as_written) {
      const auto written = written_.find(instruction);
      if (written != written_.end()) running.emplace_back(branch.instruction, written->second.most_waste);
    }
  }
  const auto& partial_fit = !in_part.empty() ? in_part : running;
  const auto& fitting = !whole.empty() ? whole : partial_fit;
  const unsigned payer = fitting.empty()
                             ? branches.front().instruction
                             : std::ranges::max_element(fitting, {}, &std::pair<unsigned, unsigned>::second)->first;

  has_guessed_ |= !is_complete_ && whole.empty();

  // If the code as written was not seen to its end, no branch can be ruled out.
  for (const Branch& branch : branches) {
    const bool fits = llvm::is_contained(llvm::make_first_range(fitting), branch.instruction);
    if (branch.instruction != payer && (fits || fitting.empty() || !is_complete_))
      served_together_.emplace(payer, branch.instruction);
  }
  return payer;
}

void BranchMatcher::assign(const BranchTable& table, const std::vector<Pattern>& patterns, bool can_share_out,
                           std::vector<Execution>& executions) {
  // The copies that unrolling made of an instruction draw on the same counts.
  std::map<Group, std::uint64_t> totals;
  for (const auto& [instruction, pattern, times] : executions) {
    if (!can_share_out || !table.contains(instruction) || patterns[pattern].scatter) continue;
    std::uint64_t& total = totals[group_of(table.at(instruction), patterns[pattern])];
    total = saturating_add(total, times);
  }

  std::map<Group, std::vector<std::uint64_t>> shares_left;
  for (Execution execution : std::exchange(executions, {})) {
    const auto merged = table.find(execution.instruction);
    if (merged == table.end()) {
      executions.push_back(execution);
      continue;
    }
    const std::vector<Branch>& branches = merged->second;
    const Pattern& pattern = patterns[execution.pattern];
    if (can_share_out && !pattern.scatter) {
      const auto [entry, is_new] = shares_left.try_emplace(group_of(branches, pattern));
      if (is_new) entry->second = shares_of(branches, pattern, totals.at(entry->first));
      for (const auto& [branch, left] : llvm::zip(branches, entry->second)) {
        const std::uint64_t taken = std::min(left, execution.times);
        if (taken != 0) executions.push_back({branch.instruction, execution.pattern, taken});
        left -= taken;
        execution.times -= taken;
      }
    }
    if (execution.times != 0) executions.push_back({payer_of(branches, pattern), execution.pattern, execution.times});
  }
}

}  // namespace lds
