#include "analyzer/cost/scattered_lanes.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <bitset>
#include <map>
#include <random>

namespace lds {
namespace {

/// A multiple of every architecture's row of banks.
constexpr std::int64_t kRowBytes = std::int64_t{kMaxBanks} * kBankBytes;
constexpr std::int64_t kBoundless = std::int64_t{1} << 24;

/// They give a mean of the ways to within about 0.05.
constexpr int kDraws = 512;

}  // namespace

ScatteredLanes::ScatteredLanes(const Pattern& pattern, const InstructionShape& shape, const BankRule& rule,
                               std::int64_t shift)
    : pattern_(pattern),
      shape_(shape),
      rule_(rule),
      run_(std::max(shape.alignment(), kBankBytes)),
      step_(std::max<std::int64_t>(pattern.scatter->step, shape.alignment())),
      reach_(pattern.scatter->reach.value_or(kBoundless)),
      is_bounded_(pattern.scatter->reach &&
                  (pattern.scatter->array_bytes == 0 || *pattern.scatter->reach < pattern.scatter->array_bytes)) {
  // An index that nothing else bounds stays within its array.
  if (!is_bounded_)
    reach_ = pattern.scatter->array_bytes != 0 ? std::max<std::int64_t>(pattern.scatter->array_bytes - step_, 0)
                                               : kBoundless;
  for (const unsigned lane : EachLane(pattern.active.may)) {
    const std::int64_t address = pattern.addresses[lane] + shift;
    first_[lane] = (is_bounded_ ? address : llvm::mod(address, step_)) & -std::int64_t{shape.alignment()};
  }
}

/// The most distinct words of one bank that the lanes can reach between them.
std::int64_t ScatteredLanes::rows() const {
  std::int64_t lowest = std::numeric_limits<std::int64_t>::max();
  std::int64_t highest = std::numeric_limits<std::int64_t>::min();
  for (const unsigned lane : EachLane(pattern_.active.may)) {
    lowest = std::min(lowest, first_[lane] & -run_);
    highest = std::max(highest, (first_[lane] + reach_) & -run_);
  }
  if (pattern_.scatter->array_bytes != 0) highest = std::min(highest, lowest + pattern_.scatter->array_bytes - 1);
  return ((highest - lowest) / (std::int64_t{rule_.banks} * kBankBytes)) + 1;
}

LaneAddresses ScatteredLanes::worst() const {
  // Lanes at one address could pair up, and cost less than the worst.
  const std::int64_t most_rows = rule_.pairing.empty() ? rows() : kMaxLanes;
  LaneAddresses addresses{};
  for (const LaneMask group : rule_.groups) {
    std::map<std::int64_t, std::int64_t> lanes_in_bank;
    for (const unsigned lane : EachLane(group & pattern_.active.may)) {
      const std::int64_t place = llvm::mod(first_[lane], std::min(step_, kRowBytes));
      const std::int64_t bank = llvm::mod(place, std::int64_t{rule_.banks} * kBankBytes) / run_;
      addresses[lane] =
          (bank * run_) + (kRowBytes * (rule_.pairing.empty() ? lanes_in_bank[bank]++ % most_rows : lane));
    }
  }
  return addresses;
}

/// Some lanes of which no two can be served as one.
LaneMask ScatteredLanes::apart(LaneMask lanes) const {
  if (!rule_.broadcasts) return lanes;
  std::multimap<std::int64_t, unsigned> by_start;
  for (const unsigned lane : EachLane(lanes)) by_start.emplace(first_[lane] & -run_, lane);
  LaneMask chosen = 0;
  std::int64_t taken_to = std::numeric_limits<std::int64_t>::min();
  for (const auto& [start, lane] : by_start) {
    if (start <= taken_to) continue;
    chosen |= lane_bit(lane);
    taken_to = first_[lane] + reach_;
  }
  return chosen;
}

unsigned ScatteredLanes::banks_within_reach(LaneMask lanes) const {
  const std::int64_t row = std::int64_t{rule_.banks} * kBankBytes;
  std::bitset<kMaxBanks> banks;
  for (const unsigned lane : EachLane(lanes)) {
    for (std::int64_t offset = 0; offset <= std::min(reach_, row); offset += step_)
      banks.set(llvm::mod(first_[lane] + offset, row) / run_);
  }
  return banks.count();
}

LaneAddresses ScatteredLanes::best(LaneMask lanes) const {
  LaneAddresses addresses{};
  if (!rule_.pairing.empty()) return addresses;
  for (const LaneMask group : rule_.groups) {
    const LaneMask distinct = apart(group & lanes);
    const std::int64_t banks = banks_within_reach(distinct);
    std::int64_t rank = 0;
    for (const unsigned lane : EachLane(distinct)) {
      addresses[lane] = (rank % banks * run_) + (rank * kRowBytes);
      ++rank;
    }
  }
  return addresses;
}

ScatteredLanes::Mean ScatteredLanes::mean(const Architecture& target) const {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same code must give the same figure.
  Mean mean;
  for (int draw = 0; draw < kDraws; ++draw) {
    LaneAddresses addresses{};
    for (const unsigned lane : EachLane(pattern_.active.may))
      addresses[lane] = first_[lane] + (step_ * static_cast<std::int64_t>(random() % ((reach_ / step_) + 1)));
    const BankCost cost = bank_cost(target, shape_, addresses, pattern_.active.may).value_or(BankCost());
    mean.ways += static_cast<double>(cost.ways) / kDraws;
    mean.cycles += static_cast<double>(cost.cycles) / kDraws;
    mean.conflict_cycles += static_cast<double>(cost.conflict_cycles) / kDraws;
  }
  return mean;
}

}  // namespace lds
