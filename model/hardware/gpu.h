#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace lds {

/// A product, with the peak figures that turn cycles and bytes into time.
struct Gpu {
  std::string name;
  unsigned compute_units = 0;
  unsigned clock_mhz = 0;
  unsigned memory_gb_per_s = 0;
  unsigned cache_mib = 0;  ///< All that lies between the compute units and the memory.
  std::string source;
};

/// What a compiler has given each thread of a kernel.
struct RegisterUse {
  unsigned registers = 0;
  unsigned scratch_bytes = 0;  ///< Of local memory, which is where registers are spilled to.
};

/// What limits the blocks that one compute unit holds at once.
struct OccupancyLimits {
  unsigned shared_bytes = 0;
  unsigned granule = 1;         ///< A block's share is a multiple of this,
  unsigned reserved_bytes = 0;  ///< and includes this much that is the system's.
  unsigned waves = 0;
  unsigned blocks = 0;
  std::string source;
  unsigned registers = 0;  ///< That each lane of each of the unit's four SIMDs has. It is 0 if that is not known.

  /// With `registers_of_thread` at 0, registers are left aside.
  unsigned blocks_that_fit(std::uint64_t waves_in_block, std::uint64_t bytes_in_block,
                           unsigned registers_of_thread = 0) const;

  /// The most shared memory that a block may have for this many to fit.
  std::int64_t bytes_for(unsigned block_count) const;
};

/// The distinct bytes that a launch reads, plus those that it writes.
struct Traffic {
  std::uint64_t bytes = 0;
  bool is_whole = true;  ///< Otherwise there is more, at addresses that are not known.
};

/// Times that a launch cannot beat. They are no run times.
struct TimeLowerBounds {
  enum class Higher : std::uint8_t { shared, memory, unknown };

  std::string gpu;
  double shared_seconds = 0;
  double conflict_seconds = 0;  ///< The part of those that the conflicts take.
  Traffic traffic;
  double memory_seconds = 0;           ///< If the caches start full of its data.
  double uncached_memory_seconds = 0;  ///< If all of it goes through the memory.

  Higher higher() const;
};

std::string_view name_of(TimeLowerBounds::Higher higher);

/// A compute unit serves one shared-memory cycle a clock, and a block stays on its unit.
TimeLowerBounds time_lower_bounds_on(const Gpu& gpu, std::uint64_t blocks, std::uint64_t cycles,
                                     std::uint64_t conflict_cycles, Traffic traffic);

}  // namespace lds
