#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "analyzer/evaluate/access_profile.h"
#include "analyzer/lowering/ir/lowered_kernel.h"

namespace lds {

/// One of the source accesses that an optimised instruction stands for.
struct Branch {
  unsigned instruction = 0;          ///< The one that is to get its executions.
  std::vector<unsigned> as_written;  ///< Its instructions in the code as written. A copy of a struct may have several.
};

/// By the instructions that have more than one.
using BranchTable = std::map<unsigned, std::vector<Branch>>;

/// Pairs of branches, by their instructions. Some executions that are counted for the first serve the second too.
using ServedTogether = std::set<std::pair<unsigned, unsigned>>;

/// Holds executions against what the code as written does, to find their branches. attribution.h has the rules.
class BranchMatcher {
 public:
  /// `written_profile` is of the kernel `as_written`, in the memory `space`.
  BranchMatcher(const LoweredKernel& kernel, const LoweredKernel& as_written, const AccessProfile& written_profile,
                const Architecture& target, Space space);

  /// Gives each execution the instruction of its branch. With `can_share_out`, they are all those of the launch, and
  /// the count of one may be divided among several branches.
  void assign(const BranchTable& table, const std::vector<Pattern>& patterns, bool can_share_out,
              std::vector<Execution>& executions);

  const ServedTogether& served_together() const { return served_together_; }

  /// Whether an execution fitted no branch, because the code as written was not seen to its end.
  bool has_guessed() const { return has_guessed_; }

 private:
  /// The distance of each of some lanes from the first of them.
  using Distances = std::vector<std::int64_t>;

  /// What one instruction does as it is written.
  struct Written {
    /// How often it has each pattern. That is 0 where it is not certain.
    std::map<LaneMask, std::map<Distances, std::uint64_t>> patterns;
    unsigned most_waste = 0;
  };

  /// The source accesses that an instruction stands for, and one pattern of it.
  using Group = std::tuple<std::vector<unsigned>, LaneMask, Distances>;

  static Distances distances_of(const Pattern& pattern, LaneMask lanes);
  static Group group_of(const std::vector<Branch>& branches, const Pattern& pattern);
  unsigned waste_of(const Pattern& pattern, const InstructionShape& shape) const;
  std::optional<std::uint64_t> times_written(const Branch& branch, LaneMask lanes, const Distances& distances) const;
  std::vector<std::uint64_t> shares_of(const std::vector<Branch>& branches, const Pattern& pattern,
                                       std::uint64_t total) const;
  std::optional<unsigned> waste_of_part(const Branch& branch, const Pattern& pattern) const;
  unsigned payer_of(const std::vector<Branch>& branches, const Pattern& pattern);

  const LoweredKernel& kernel_;
  const LoweredKernel& as_written_;
  const Architecture& target_;
  Space space_;
  bool is_complete_;
  bool has_guessed_ = false;
  std::map<unsigned, Written> written_;  ///< By the instructions that run.
  ServedTogether served_together_;
};

}  // namespace lds
