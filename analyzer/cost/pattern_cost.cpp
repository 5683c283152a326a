#include "analyzer/cost/pattern_cost.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>

#include "analyzer/cost/scattered_lanes.h"

namespace lds {
namespace {

/// A multiple of every architecture's sector.
constexpr std::int64_t kRowBytes = 512;

template <class Function>
LaneAddresses addresses_by(const Pattern& pattern, Function address_of) {
  LaneAddresses addresses{};
  for (const unsigned lane : EachLane(pattern.active.may)) addresses[lane] = address_of(pattern.addresses[lane], lane);
  return addresses;
}

/// Each lane as far apart as it may be; or with `together`, at as few addresses.
LaneAddresses extreme_addresses(const Pattern& pattern, std::int64_t alignment, std::int64_t shift, bool together) {
  return addresses_by(pattern, [&](std::int64_t address, std::int64_t lane) {
    if (!pattern.scatter) return address + shift;
    const std::int64_t step = std::clamp(pattern.scatter->step, alignment, kRowBytes);
    return (llvm::mod(address + shift, step) & -alignment) + (together ? 0 : lane * kRowBytes);
  });
}

LaneMask lanes_when_run(const ActiveLanes& active) { return active.moves_as_one() ? active.may : active.must; }

/// Widens `range` to hold `next`, by the measure `size`.
template <class Cost, class Size>
void widen(std::optional<CostRange<Cost>>& range, const CostRange<Cost>& next, Size size) {
  if (!range) range = next;
  range = {std::ranges::min(range->least, next.least, {}, size),
           std::ranges::min(range->when_run, next.when_run, {}, size),
           std::ranges::max(range->most, next.most, {}, size)};
}

}  // namespace

std::optional<CostRange<BankCost>> bank_cost_of(const Pattern& pattern, const InstructionShape& shape,
                                                const Architecture& target) {
  const BankRule* rule = target.rule_for(shape);
  if (rule == nullptr) return std::nullopt;
  const std::int64_t period = std::max(shape.alignment(), kBankBytes);
  const ActiveLanes& active = pattern.active;

  std::optional<CostRange<BankCost>> range;
  for (std::int64_t shift = 0; shift < period; shift += pattern.shift != 0 ? pattern.shift : period) {
    const std::optional<ScatteredLanes> scattered =
        pattern.scatter ? std::optional(ScatteredLanes(pattern, shape, *rule, shift)) : std::nullopt;
    const LaneAddresses as_given =
        addresses_by(pattern, [&](std::int64_t address, std::int64_t) { return address + shift; });
    const auto most = bank_cost(target, shape, scattered ? scattered->worst() : as_given, active.may);
    if (!most) continue;  // A shift that misaligns the access is not one that the program makes.
    const auto cost_for = [&](LaneMask lanes) {
      if (!scattered && lanes == active.may) return *most;
      return bank_cost(target, shape, scattered ? scattered->best(lanes) : as_given, lanes).value_or(BankCost());
    };
    BankCost when_run = cost_for(lanes_when_run(active));
    if (pattern.scatter && pattern.scatter->cohort != 0) {
      const auto within_cohort = bank_cost(target, shape, as_given, lanes_when_run(active) & pattern.scatter->cohort);
      if (within_cohort && within_cohort->ways > std::max(when_run.ways, 1U)) when_run = *within_cohort;
    }
    widen(range, {cost_for(active.must), when_run, *most}, &BankCost::cycles);
  }
  return range;
}

CostRange<SectorCost> sector_cost_of(const Pattern& pattern, unsigned bytes, const Architecture& target) {
  const std::int64_t sector = target.sector_bytes.value;
  const auto alignment = static_cast<std::int64_t>(std::bit_floor(bytes));
  const ActiveLanes& active = pattern.active;
  std::optional<CostRange<SectorCost>> range;
  for (std::int64_t shift = 0; shift < sector; shift += pattern.shift != 0 ? pattern.shift : sector) {
    const auto cost_for = [&](LaneMask lanes, bool together) {
      return sector_cost(target.sector_bytes.value, bytes, extreme_addresses(pattern, alignment, shift, together),
                         lanes);
    };
    const LaneMask must = pattern.takes_sizes_as_large ? active.must & -active.must : active.must;
    widen(range, {cost_for(must, true), cost_for(lanes_when_run(active), true), cost_for(active.may, false)},
          &SectorCost::sectors);
  }
  return range.value_or(CostRange<SectorCost>());
}

}  // namespace lds
