#pragma once

#include <map>

#include "analyzer/fix/order_check.h"
#include "analyzer/fix/proposal.h"

namespace lds {

/// Of all the kernel's accesses, or of those to one array.
WeighedCycles weighed_cycles(const KernelPrediction& kernel, const std::optional<ArrayId>& array = std::nullopt);

/// One launch, analysed without and with an edit.
struct LaunchTrial {
  const LaunchResult* original = nullptr;
  const KernelPrediction* before = nullptr;  ///< With the edits of other arrays that have been accepted.
  const LaunchResult* after = nullptr;       ///< Null if the edited source gave no result.
  const Architecture* target = nullptr;
  bool is_alone = true;                           ///< No other array's edit was tried together with this one.
  bool is_one_to_one = false;                     ///< Its addresses are paired one to one, in any launch.
  std::optional<std::int64_t> new_dynamic_bytes;  ///< If the edit changes the size at the launch.

  /// An array's id has its function's template arguments in it, which the edit may have changed.
  ArrayId id_after(const ArrayId& array) const;

  /// By how much a static array has grown, as the orders show it.
  std::int64_t growth_of(const ArrayId& array) const;

  /// The dynamic shared memory that the edited kernel touches in any block that was followed, if that is more than
  /// before.
  std::optional<std::int64_t> greater_dynamic_need() const;

  /// Whether it has changed the template arguments of the kernel, or of a function that declares an array.
  bool renames() const;

  FixEffect::State state_before(const std::optional<ArrayId>& array = std::nullopt) const;
  FixEffect::State state_after(const std::optional<ArrayId>& array = std::nullopt) const;
};

/// Some proposals for one array, written and analysed together.
struct TriedEdit {
  std::vector<Proposal> proposals;
  std::vector<WrittenEdit> parts;  ///< For each of those.
  std::vector<TextEdit> launch_edits;
  std::map<const LaunchResult*, LaunchTrial> trials;

  const std::string& file() const { return proposals.front().file; }
  bool rewrites_subscripts() const { return proposals.front().rewrites_subscripts; }
  std::vector<TextEdit> edits() const;
  Reach reach() const;

  /// The conflicts and the split sectors of an array that are left, as a share of those that it had.
  double share_left(const FixTarget& array) const;
};

}  // namespace lds
