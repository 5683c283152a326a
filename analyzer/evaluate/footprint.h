#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "analyzer/evaluate/symbols.h"
#include "analyzer/lowering/ir/lowered_kernel.h"

namespace lds {

/// The bytes of global memory that a launch is sure to touch. Each pointer argument is taken as a buffer of its own.
class Footprint {
 public:
  void add(const MemoryInstruction& instruction, const Affine& address, const ActiveLanes& active,
           const Symbols& symbols);
  void join(const Footprint& other);

  /// Never more than the truth, and less where the bytes lie in too many runs to list.
  Traffic traffic() const;

  using Runs = std::vector<std::pair<std::int64_t, std::int64_t>>;  ///< Begins and ends.
  using Axes = std::vector<std::pair<std::int64_t, std::int64_t>>;  ///< Steps and their counts, the shortest first.

 private:
  using Stream = std::pair<unsigned, bool>;  ///< A buffer, and whether it is written.

  void add_runs(Runs& known, const Runs& more);

  std::map<Stream, std::map<Axes, Runs>> streams_;  ///< The runs recur along their axes.
  bool is_whole_ = true;
};

}  // namespace lds
