#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace lds {

inline constexpr unsigned kMaxLanes = 64;

/// Bit i stands for lane i of a wave.
using LaneMask = std::uint64_t;

/// One byte address per lane. Those of inactive lanes mean nothing.
using LaneAddresses = std::array<std::int64_t, kMaxLanes>;

constexpr LaneMask lane_bit(unsigned lane) { return LaneMask{1} << lane; }
constexpr LaneMask first_lanes(unsigned count) { return count >= kMaxLanes ? ~LaneMask{0} : lane_bit(count) - 1; }
constexpr bool has_lane(LaneMask mask, unsigned lane) { return (mask & lane_bit(lane)) != 0; }
constexpr unsigned lowest_lane(LaneMask mask) { return std::countr_zero(mask); }

/// For `for (unsigned lane : EachLane(mask))`.
class EachLane {
 public:
  constexpr explicit EachLane(LaneMask mask) : rest_(mask) {}
  constexpr EachLane begin() const { return *this; }
  static constexpr EachLane end() { return EachLane(0); }
  constexpr unsigned operator*() const { return lowest_lane(rest_); }
  constexpr void operator++() { rest_ &= rest_ - 1; }
  constexpr bool operator==(const EachLane&) const = default;

 private:
  LaneMask rest_;
};

/// Writes a mask as "0-3, 20-23".
std::string format_lanes(LaneMask mask);

/// Reads what format_lanes writes.
std::optional<LaneMask> parse_lanes(std::string_view text);

}  // namespace lds
