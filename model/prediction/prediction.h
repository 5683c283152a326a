#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/hardware/architecture.h"
#include "model/hardware/instruction.h"
#include "model/hardware/launch_shape.h"
#include "model/prediction/array_id.h"
#include "model/prediction/assumption.h"
#include "model/prediction/count.h"
#include "model/prediction/lane_trace.h"
#include "model/prediction/location.h"
#include "model/prediction/uncertainty.h"

namespace lds {

/// From most to least certain. It speaks of the addresses, not of the architecture's rules.
enum class Certainty : std::uint8_t { exact, assumed, bounded, unknown };

struct Cycles {
  Count all;
  Count conflicts;

  Cycles& operator+=(const Cycles& other) {
    all += other.all;
    conflicts += other.conflicts;
    return *this;
  }
};

inline Cycles either(const Cycles& a, const Cycles& b) {
  return {either(a.all, b.all), either(a.conflicts, b.conflicts)};
}

/// One figure where Cycles may have a range: the least cost if everything that may run does, and a loop of unknown
/// length makes a fixed number of trips.
struct WeighedCycles {
  double all = 0;
  double conflicts = 0;
  double excess_sectors = 0;  ///< What split copies fetch beyond their need.

  /// A sector that a split copy wastes counts as a cycle in these two.
  double price() const { return all + excess_sectors; }
  double waste() const { return conflicts + excess_sectors; }

  WeighedCycles& operator+=(const WeighedCycles& other) {
    return *this = {all + other.all, conflicts + other.conflicts, excess_sectors + other.excess_sectors};
  }
};

/// Lanes that are served together in one execution, to draw a picture of the banks by.
struct LaneExample {
  LaneMask lanes = 0;
  unsigned banks = 0;
  std::vector<std::int64_t> offsets;  ///< In bytes from the lowest word, for each of the lanes in turn.
};

/// The mean cost of an access whose index is data, if those are uniform over all that they can be.
struct ExpectedCost {
  double ways = 0;
  std::optional<double> cycles;  ///< If it is known how often it runs.
  std::optional<double> conflict_cycles;
};

/// What Nsight Compute shows for a copy. It is not always what the hardware does, and docs/validate.md says why.
struct ProfiledCopy {
  Count cycles;
  Count ideal_cycles;
  Count extra_sectors;  ///< Those that it fetches beyond the distinct ones, which are in the total of global loads.

  ProfiledCopy& operator+=(const ProfiledCopy& other) {
    cycles += other.cycles;
    ideal_cycles += other.ideal_cycles;
    extra_sectors += other.extra_sectors;
    return *this;
  }
};

/// All that one source access to shared memory costs through one kind of instruction.
struct SharedAccess {
  Location location;
  std::string array;
  AccessKind kind = AccessKind::load;
  unsigned bytes = 0;
  std::string instruction;
  std::set<Location> merged;  ///< The other source accesses that the instruction serves.
  Count ways;                 ///< Of the worst execution. Zero if it never runs.
  Count cycles;
  Count conflict_cycles;
  Certainty certainty = Certainty::exact;
  std::optional<Uncertainty> reason;  ///< Why it is not exact.
  EvidenceLevel evidence = EvidenceLevel::assumed;
  std::optional<Cycles> as_written;    ///< Set if the optimiser deletes the access.
  std::string text;                    ///< The expression.
  std::optional<LaneExample> example;  ///< Of the worst execution, if its addresses are known.
  std::string by_argument;             ///< Such as "32-way when 'pitch' is a multiple of 32; free when it is odd".
  std::optional<ExpectedCost> expected;
  WeighedCycles weighed;
  std::string formula;  ///< Such as "word = 32*threadIdx.x + threadIdx.y", if the expression shows it.
  ArrayId array_id;
  std::optional<LaneTrace> lane_trace;  ///< If pictures were asked for, and any addresses are known.
  CallChain calls;
  std::optional<Count> sectors;  ///< Those that a copy fetches.
  std::optional<ProfiledCopy> profiled;

  std::string reason_text() const { return reason ? reason->text : ""; }

  /// Where it stands, then the places on the way down to it, then those of the accesses that it also serves.
  std::vector<Location> places() const;
};

struct GlobalAccess {
  Location location;
  std::string array;
  AccessKind kind = AccessKind::load;
  unsigned bytes = 0;
  Count requests;
  Count sectors;
};

/// An instruction whose cycles are not in the totals.
struct LeftOut {
  Location location;
  std::string instruction;

  auto operator<=>(const LeftOut&) const = default;
};

struct Totals {
  Certainty certainty = Certainty::exact;  ///< Of the shared-memory counts.
  Count load_cycles;
  Count store_cycles;
  Count atomic_cycles;
  Count async_copy_cycles;
  Count conflict_cycles;
  Count global_load_sectors;
  Count global_store_sectors;
  std::set<LeftOut> leaves_out;
  Count matrix_cycles;   ///< Those in which `wgmma` reads its operands. They have a counter of their own.
  Count shuffle_cycles;  ///< On NVIDIA. They too have a counter of their own.
  Count async_copy_sectors;

  Count& cycles_of(AccessKind kind);
  const Count& cycles_of(AccessKind kind) const;
  Count all_cycles() const;
};

/// One of the counters among which a kernel's shared-memory cycles are divided.
struct CycleCounter {
  AccessKind kind;
  std::string_view name;  ///< Its field in the JSON.
  Count Totals::* total;
  bool is_required = true;  ///< Otherwise a file of predictions may lack it, and it is then 0.
};

/// In the order of AccessKind. Whatever sums, prints or reads the counters goes through this table.
inline constexpr auto kCycleCounters = std::to_array<CycleCounter>({
    {AccessKind::load, "load_cycles", &Totals::load_cycles},
    {AccessKind::store, "store_cycles", &Totals::store_cycles},
    {AccessKind::atomic, "atomic_cycles", &Totals::atomic_cycles},
    {AccessKind::async_copy, "async_copy_cycles", &Totals::async_copy_cycles, false},
});

/// A loop of unknown length.
struct UnknownLoopCost {
  Location location;
  std::string depends_on;
  Cycles per_iteration;  ///< What one more iteration adds, less the open loops inside. Unknown if iterations differ.
};

/// How the instructions that were counted were chosen.
enum class InstructionSource : std::uint8_t {
  llvm_back_end,
  ptxas_model,
  as_written,
  confirmed,
  contradicted,
  compiled
};

/// One kernel under one launch. Counts are for the launch, or for one block if the grid is unknown.
struct KernelPrediction {
  std::string name;
  std::string architecture;
  Location location;
  std::optional<Location> launched_at;
  std::optional<Dim3> grid;
  Dim3 block = {1, 1, 1};
  std::string block_origin;  ///< Such as "from the launch at line 21".
  bool block_is_assumed = false;
  std::map<std::string, std::int64_t> arguments;
  std::vector<Assumption> assumptions;  ///< Other than the block shape.
  InstructionSource instruction_source = InstructionSource::as_written;
  Totals totals;
  std::vector<SharedAccess> accesses;
  std::vector<GlobalAccess> global_accesses;
  std::string symbol;  ///< The mangled name.
  std::vector<UnknownLoopCost> loops;
  Cycles outside_loops;  ///< Meant only if there are loops.
  std::int64_t static_shared_bytes = 0;
  std::optional<TimeLowerBounds> floors;
  std::optional<std::int64_t> dynamic_shared_bytes;  ///< What the launch asks for, if that is known.
  /// From the user's compiler, or from LLVM's back end for an AMD kernel that may be edited.
  std::optional<RegisterUse> register_use;
};

std::string_view name_of(Certainty certainty);
std::string_view name_of(InstructionSource source);

}  // namespace lds
