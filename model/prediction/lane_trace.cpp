#include "model/prediction/lane_trace.h"

#include <algorithm>

namespace lds {
namespace {

std::uint64_t word_of(const Film& film, const Frame& frame, unsigned lane) {
  return static_cast<std::uint64_t>(frame.offsets[lane] + (frame.is_relative ? 0 : film.array_start)) / kBankBytes;
}

}  // namespace

unsigned Film::bank_of(const Frame& frame, unsigned lane) const { return word_of(*this, frame, lane) % banks; }

std::map<unsigned, std::vector<LaneMask>> Film::turns_of(const Frame& frame, LaneMask group) const {
  std::map<unsigned, std::vector<LaneMask>> by_bank;
  for (const unsigned lane : EachLane(group)) {
    std::vector<LaneMask>& turns = by_bank[bank_of(frame, lane)];
    const auto turn = std::ranges::find(turns, word_of(*this, frame, lane),
                                        [&](LaneMask lanes) { return word_of(*this, frame, lowest_lane(lanes)); });
    (broadcasts && turn != turns.end() ? *turn : turns.emplace_back()) |= lane_bit(lane);
  }
  return by_bank;
}

}  // namespace lds
