#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "model/hardware/gpu.h"
#include "model/hardware/lane_mask.h"

namespace llvm {
class BasicBlock;
class DILocation;
class GlobalVariable;
class Instruction;
}  // namespace llvm

namespace lds {

/// Why a value is not known.
struct Cause {
  /// From the mildest to the gravest. A value with several causes has the gravest.
  enum class Kind : std::uint8_t { none, launch, cluster, argument, data, unfollowed };

  Kind kind = Kind::none;
  const llvm::Instruction* where = nullptr;
  std::uint64_t parameters = 0;  ///< A bit for each of the kernel's unknown parameters that the value depends on.

  bool through_choice = false;  ///< A comparison picks the value, so trying a few arguments may miss some.

  explicit operator bool() const { return kind != Kind::none; }
  auto operator<=>(const Cause&) const = default;

  void join(const Cause& other) {
    if (other.kind > kind) *this = {other.kind, other.where, parameters, through_choice};
    through_choice |= other.through_choice;
    parameters |= other.parameters;
  }
};

/// The lanes that reach some point of a kernel. After a branch on an unknown value, a lane may reach both sides and
/// must reach neither. `must` is always a subset of `may`.
struct ActiveLanes {
  LaneMask may = 0;
  LaneMask must = 0;
  bool scattered = false;  ///< The lanes that only may be here decide each for itself, and not all together.
  Cause cause;             ///< Why `must` is not all of `may`.

  /// Whether all the lanes that may be here are here if any of them is.
  bool moves_as_one() const { return must == may || (must == 0 && !scattered); }
  auto operator<=>(const ActiveLanes&) const = default;
};

/// How the lanes' addresses may differ from those of their pattern, when each has an unknown part of its own.
struct Scatter {
  std::int64_t step = 0;                     ///< Each lane may lie its own multiple of this many bytes further on.
  std::optional<std::int64_t> reach = 0;     ///< It lies no further on than this, if anything but its array bounds it.
  std::int64_t array_bytes = 0;              ///< The size of that array, or 0 if it is not known.
  bool is_random = true;                     ///< Each lane's address depends on a different loaded value.
  LaneMask cohort = first_lanes(kMaxLanes);  ///< These lanes move together, so they keep their distances.

  auto operator<=>(const Scatter&) const = default;
};

/// The global addresses of one execution of a copy, less a constant that changes no cost.
struct SourcePattern {
  std::vector<std::int64_t> addresses;  ///< By lane.
  ActiveLanes fetching;                 ///< The other lanes only write zeros.
  std::int64_t scatter_step = 0;        ///< Unless it is 0, each lane may lie its own multiple of this further on.
  Cause cause;                          ///< The reason for that.
  /// An unknown value, such as a pitch, that is taken to move the addresses by whole lines. `rows` has how many times
  /// it moves each lane, and it can only do so in multiples of `pitch_step` bytes.
  Cause assumed;
  std::vector<std::int64_t> rows;
  std::int64_t pitch_step = 0;

  auto operator<=>(const SourcePattern&) const = default;
};

/// The addresses of one execution of an instruction, less a constant that changes no cost.
struct Pattern {
  std::vector<std::int64_t> addresses;  ///< By lane.
  ActiveLanes active;
  std::int64_t shift = 0;  ///< Unless it is 0, all lanes together may lie some multiple of this further on.
  std::optional<Scatter> scatter;
  bool takes_sizes_as_large = false;    ///< A global matrix's pitch is not known, and its rows are taken as far apart.
  bool in_unknown_memory = false;       ///< The addresses may or may not be in shared memory.
  Cause cause;                          ///< The reason for whatever of this is not known.
  std::optional<SourcePattern> source;  ///< Of a copy, if its global addresses were followed.
  bool in_other_block = false;          ///< It is an atomic on the shared memory of another block.

  auto operator<=>(const Pattern&) const = default;
};

struct Execution {
  unsigned instruction = 0;  ///< Into LoweredKernel::instructions.
  unsigned pattern = 0;
  std::uint64_t times = 0;
};

/// How often an instruction runs for each further iteration of the loops of unknown length around it.
struct Rate {
  unsigned instruction = 0;
  unsigned pattern = 0;
  unsigned loops = 0;  ///< How many of those loops have been divided out.
  double times = 0;
};

/// What a launch, or one kind of block, runs.
struct Workload {
  std::vector<Execution> executions;
  std::vector<Rate> rates;
};

/// A loop whose length is not known.
struct UnknownTripCount {
  const llvm::BasicBlock* header = nullptr;
  const llvm::DILocation* start = nullptr;
  unsigned depth = 0;
  Cause cause;
  std::set<unsigned> instructions;  ///< With those of its inner loops.
  unsigned period = 1;              ///< After which its iterations repeat. 0 if they were not seen to.
};

enum class Ending : std::uint8_t { complete, out_of_steps, endless_loop };

/// What a launch does to memory.
struct AccessProfile {
  std::vector<Pattern> patterns;
  /// One for the whole launch. If its grid is unknown, one for each kind of block that it may have.
  std::vector<Workload> alternatives;
  /// The times of the instructions in these loops are those of kNominalTrips iterations.
  std::vector<UnknownTripCount> unknown_loops;
  Cause assumed_checks;                                  ///< Set if a bounds check was taken as passing.
  std::set<const llvm::GlobalVariable*> assumed_tables;  ///< Taken to keep their initial values.
  std::set<unsigned> assumed_pointers;                   ///< The parameters that were taken not to be null.
  std::set<unsigned> parameters_read;                    ///< The values of the others have made no difference.
  bool assumed_grid = false;                             ///< Blocks beyond kNominalGrid may behave otherwise.
  bool guessed_sources = false;      ///< Which of several branches pays for some execution could not be told.
  Ending ending = Ending::complete;  ///< Unless complete, the times are only what was seen so far.
  const llvm::Instruction* stopped_at = nullptr;
  Traffic traffic;                            ///< Of global memory, if the grid is known.
  std::vector<std::vector<Execution>> waves;  ///< For RecordSequence: what each wave runs, in order.

  /// Whether the counts rest on anything but the nominal grid.
  bool has_assumed() const { return assumed_checks || !assumed_tables.empty() || !assumed_pointers.empty(); }

  /// Why it is not known how often an instruction repeats, if it is not.
  Cause repetition_of(unsigned instruction) const {
    Cause cause;
    for (const UnknownTripCount& loop : unknown_loops) {
      if (loop.instructions.contains(instruction)) cause.join(loop.cause);
    }
    return cause;
  }
};

/// The blocks that stand for a grid of unknown size.
inline constexpr std::array<std::int64_t, 3> kNominalGrid = {256, 64, 16};

/// How many iterations stand for a loop of unknown length.
inline constexpr std::uint64_t kNominalTrips = 64;

}  // namespace lds
