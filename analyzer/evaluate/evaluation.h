#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "analyzer/core/kernel.h"
#include "analyzer/evaluate/access_profile.h"
#include "analyzer/lowering/ir/lowered_kernel.h"

namespace lds {

/// Roughly, the instructions that may be run for one wave each.
inline constexpr std::int64_t kDefaultSteps = 10'000'000;

/// Sectors and the instructions that have no conflicts are a side matter, so each gets this fraction of the steps.
inline constexpr std::int64_t kSideBudgetDivisor = 10;

/// Moving an address in shared memory by this much takes it outside any array, so this period loses nothing.
inline constexpr unsigned kWholeAddresses = 1U << 20;

/// Count the patterns in shared memory. Patterns that differ only by whole words cost the same, and are taken as one.
struct CountShared {};

/// Count the patterns in global memory. Patterns that differ only by whole sectors are taken as one.
struct CountGlobal {
  unsigned sector_bytes = 32;
  bool measures_traffic = false;  ///< Also find out how many distinct bytes the launch touches.
};

/// Count the patterns in shared memory with their whole addresses, as it takes to cost another layout.
struct SampleShared {};

/// Run only the start of each wave of the first block, and keep its whole addresses in their order.
struct RecordSequence {
  /// It is for the check of an edit, and not for a picture. It then has barriers and bulk copies too, and a loop of
  /// unknown length ends after a few trips.
  bool is_for_check = false;
  /// The block's index is unknown, and what the later trips of such a loop may do is recorded too.
  bool stands_for_all = false;
  std::size_t most_executions = SIZE_MAX;  ///< Of each wave.
};

/// Count the instructions that have no conflicts: shuffles, `wgmma` and bulk copies. They have an evaluation of their
/// own, so that what cannot be told of them makes no other count less certain.
struct CountConflictFree {};

using Goal = std::variant<CountShared, CountGlobal, SampleShared, RecordSequence, CountConflictFree>;

struct EvaluationRequest {
  Goal goal;
  std::vector<Parameter> parameters;
  Launch launch;
  Dim3 block = {1, 1, 1};
  unsigned wave_size = 32;
  std::int64_t steps = kDefaultSteps;
  /// Without assumptions, a bounds check on an unknown size and a test for null go both ways, and an unknown grid has
  /// any size.
  bool assumes = true;
  /// Visit every block and iteration, and take no shortcut. The tests hold the shortcuts against this.
  bool plain_walk = false;
  bool follows_sources = true;  ///< Evaluate the global addresses of copies together with their shared ones.

  template <class Kind>
  bool has_goal() const {
    return std::holds_alternative<Kind>(goal);
  }

  Space space() const { return has_goal<CountGlobal>() ? Space::global : Space::shared; }
  bool walks_plainly() const { return plain_walk || has_goal<RecordSequence>(); }

  bool records_for_check() const { return has_goal<RecordSequence>() && std::get<RecordSequence>(goal).is_for_check; }

  bool asks_for(const MemoryInstruction& instruction) const {
    if (instruction.coverage != Coverage::conflict_free)
      return !has_goal<CountConflictFree>() && (instruction.space == space() || instruction.space == Space::either);
    if (instruction.engine == Engine::block_barrier) return records_for_check();
    if (instruction.engine == Engine::bulk_copy)
      return has_goal<CountConflictFree>() || has_goal<SampleShared>() || records_for_check();
    return has_goal<CountConflictFree>() &&
           (instruction.engine == Engine::shuffle || instruction.engine == Engine::matrix);
  }

  /// Moving all lanes by this many bytes makes no difference to the goal.
  unsigned period() const {
    if (const auto* global = std::get_if<CountGlobal>(&goal)) return global->sector_bytes;
    return has_goal<SampleShared>() || has_goal<RecordSequence>() ? kWholeAddresses : kBankBytes;
  }
};

/// Runs a kernel's address arithmetic for one launch.
AccessProfile evaluate(const LoweredKernel& kernel, const EvaluationRequest& request);

}  // namespace lds
