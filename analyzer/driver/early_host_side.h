#pragma once

#include <optional>
#include <span>

#include "analyzer/frontend/host_side.h"
#include "analyzer/worker/child_process.h"

namespace lds {

/// Reads a file's host side in a process of its own, while this one reads the device side. How to parse the host side
/// is known only after that, so the process works on a guess.
class EarlyHostSide {
 public:
  /// The environment must outlive it.
  EarlyHostSide(const ParseInput& input, std::span<const ExternalCall> incoming, const ParseEnvironment& environment,
                unsigned mebibytes);

  /// Waits for the process. None if it has failed or has guessed another recipe. It may be called once.
  std::optional<HostSide> take(const ParseRecipe& recipe);

 private:
  const ParseEnvironment& environment_;
  ChildProcess process_;
};

}  // namespace lds
