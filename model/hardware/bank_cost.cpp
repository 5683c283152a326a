#include "model/hardware/bank_cost.h"

#include <algorithm>
#include <cstddef>
#include <tuple>

namespace lds {
namespace {

constexpr unsigned kMatrixRows = 8;

struct BusiestBank {
  unsigned ways = 0;
  LaneMask lanes = 0;
};

/// An aligned wide access covers a run of banks that others cover whole or not at all, so a run counts as one bank.
BusiestBank busiest_bank(const BankRule& rule, unsigned run_bytes, const LaneAddresses& addresses, LaneMask group) {
  const unsigned runs = rule.banks * kBankBytes / run_bytes;
  const int shift = std::countr_zero(run_bytes);
  std::array<LaneMask, kMaxBanks> lanes_in;
  std::fill_n(lanes_in.begin(), runs, 0);
  std::array<std::uint8_t, kMaxBanks> ways_in{};
  const auto bank_of = [&](unsigned lane) { return (addresses[lane] >> shift) & (runs - 1); };
  unsigned most = 0;
  for (const unsigned lane : EachLane(group)) {
    const std::int64_t bank = bank_of(lane);
    bool shared = false;
    for (const unsigned other : EachLane(lanes_in[bank])) shared |= (addresses[other] ^ addresses[lane]) >> shift == 0;
    if (!shared || !rule.broadcasts) most = std::max<unsigned>(most, ++ways_in[bank]);
    lanes_in[bank] |= lane_bit(lane);
  }
  for (const unsigned lane : EachLane(group)) {
    if (ways_in[bank_of(lane)] == most) return {most, lanes_in[bank_of(lane)]};
  }
  return {};
}

bool lanes_pair_up(const BankRule& rule, const LaneAddresses& addresses, LaneMask active) {
  return std::ranges::any_of(rule.pairing, [&](unsigned distance) {
    for (const unsigned lane : EachLane(active)) {
      if (has_lane(active, lane ^ distance) && addresses[lane] != addresses[lane ^ distance]) return false;
    }
    return true;
  });
}

LaneMask lanes_of(const Architecture& architecture, const InstructionShape& shape) {
  return first_lanes(shape.matrices != 0 ? shape.matrices * kMatrixRows : architecture.wave_size);
}

/// Calls `visit` with the active lanes and the busiest bank of each group in the wave, idle ones too.
template <class Visit>
void serve(const BankRule& rule, const InstructionShape& shape, const LaneAddresses& addresses, LaneMask wave,
           LaneMask active, Visit visit) {
  const std::size_t joined = lanes_pair_up(rule, addresses, active) ? 2 : 1;
  for (std::size_t i = 0; i < rule.groups.size(); i += joined) {
    const LaneMask group = rule.groups[i] | rule.groups[std::min(i + joined, rule.groups.size()) - 1];
    if ((group & wave) != 0)
      visit(group & active, busiest_bank(rule, std::max(shape.alignment(), kBankBytes), addresses, group & active));
  }
}

}  // namespace

std::vector<ServedGroup> served_groups(const Architecture& architecture, const InstructionShape& shape,
                                       const LaneAddresses& addresses, LaneMask active) {
  const LaneMask wave = lanes_of(architecture, shape);
  std::vector<ServedGroup> groups;
  serve(*architecture.rule_for(shape), shape, addresses, wave, active & wave,
        [&](LaneMask lanes, const BusiestBank& bank) {
          if (lanes != 0) groups.push_back({lanes, bank.ways});
        });
  return groups;
}

std::optional<BankCost> bank_cost(const Architecture& architecture, const InstructionShape& shape,
                                  const LaneAddresses& addresses, LaneMask active) {
  const BankRule* rule = architecture.rule_for(shape);
  if (rule == nullptr) return std::nullopt;
  const LaneMask wave = lanes_of(architecture, shape);
  active &= wave;
  const std::int64_t alignment = shape.alignment();
  for (const unsigned lane : EachLane(active)) {
    if ((addresses[lane] & (alignment - 1)) != 0) return std::nullopt;
  }

  BankCost cost;
  if (active == 0) return cost;
  serve(*rule, shape, addresses, wave, active, [&](LaneMask lanes, const BusiestBank& bank) {
    cost.cycles += lanes == 0 ? architecture.idle_group_cycles.value : bank.ways;
    cost.conflict_cycles += std::max(bank.ways, 1U) - 1;
    if (bank.ways > cost.ways)
      std::tie(cost.ways, cost.group, cost.colliding) = std::tuple(bank.ways, lanes, bank.lanes);
  });
  cost.cycles *= rule->passes * shape.addresses_per_lane();
  cost.conflict_cycles *= shape.addresses_per_lane();
  return cost;
}

}  // namespace lds
