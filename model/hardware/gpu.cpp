#include "model/hardware/gpu.h"

#include <algorithm>
#include <array>

namespace lds {

unsigned OccupancyLimits::blocks_that_fit(std::uint64_t waves_in_block, std::uint64_t bytes_in_block,
                                          unsigned registers_of_thread) const {
  constexpr unsigned kSimds = 4;
  constexpr unsigned kRegisterGranule = 8;
  const std::uint64_t taken = (bytes_in_block + reserved_bytes + granule - 1) / granule * granule;
  const unsigned allotted = (registers_of_thread + kRegisterGranule - 1) / kRegisterGranule * kRegisterGranule;
  const unsigned most_waves =
      registers != 0 && allotted != 0 ? std::min(waves, kSimds * (registers / allotted)) : waves;
  return std::min<std::uint64_t>({blocks, most_waves / waves_in_block, taken == 0 ? blocks : shared_bytes / taken});
}

std::int64_t OccupancyLimits::bytes_for(unsigned block_count) const {
  return (std::int64_t{shared_bytes} / std::max(block_count, 1U) / granule * granule) - reserved_bytes;
}

TimeLowerBounds::Higher TimeLowerBounds::higher() const {
  if (shared_seconds <= uncached_memory_seconds) return Higher::memory;
  return traffic.is_whole ? Higher::shared : Higher::unknown;
}

std::string_view name_of(TimeLowerBounds::Higher higher) {
  constexpr std::array<std::string_view, 3> kNames = {"lds", "memory", "unknown"};
  return kNames.at(static_cast<std::size_t>(higher));
}

TimeLowerBounds time_lower_bounds_on(const Gpu& gpu, std::uint64_t blocks, std::uint64_t cycles,
                                     std::uint64_t conflict_cycles, Traffic traffic) {
  const double cycles_per_second =
      static_cast<double>(std::min<std::uint64_t>(blocks, gpu.compute_units)) * gpu.clock_mhz * 1e6;
  const double bytes_per_second = gpu.memory_gb_per_s * 1e9;
  const std::uint64_t cached = std::min(traffic.bytes, std::uint64_t{gpu.cache_mib} << 20);
  return {gpu.name,
          static_cast<double>(cycles) / cycles_per_second,
          static_cast<double>(conflict_cycles) / cycles_per_second,
          traffic,
          static_cast<double>(traffic.bytes - cached) / bytes_per_second,
          static_cast<double>(traffic.bytes) / bytes_per_second};
}

}  // namespace lds
