#pragma once

#include <cstdint>

#include "analyzer/evaluate/access_profile.h"
#include "model/hardware/bank_cost.h"

namespace lds {

/// Where the lanes of a pattern with a scatter may lie, and addresses that stand for the extremes of that.
class ScatteredLanes {
 public:
  ScatteredLanes(const Pattern& pattern, const InstructionShape& shape, const BankRule& rule, std::int64_t shift);

  /// No addresses that the lanes can have cost more.
  LaneAddresses worst() const;

  /// None that `lanes` can have cost less.
  LaneAddresses best(LaneMask lanes) const;

  /// The means over seeded draws, each lane's address being uniform over those that it can have.
  struct Mean {
    double ways = 0;
    double cycles = 0;
    double conflict_cycles = 0;
  };
  Mean mean(const Architecture& target) const;

 private:
  std::int64_t rows() const;
  LaneMask apart(LaneMask lanes) const;
  unsigned banks_within_reach(LaneMask lanes) const;

  const Pattern& pattern_;
  const InstructionShape& shape_;
  const BankRule& rule_;
  std::int64_t run_;       ///< The bytes that count as one bank.
  std::int64_t step_;      ///< Between the addresses that one lane can have,
  std::int64_t reach_;     ///< which go this far
  LaneAddresses first_{};  ///< from these.
  bool is_bounded_;
};

}  // namespace lds
