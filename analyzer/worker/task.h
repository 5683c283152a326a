#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace lds {

/// Clang recurses as deep as the source nests, so a task gets a stack this large. Only the pages that it touches are
/// taken.
inline constexpr unsigned kTaskStackBytes = 512U << 20;

/// Takes what a task has made so far. If the task then fails or runs out of time, that much is not lost.
using SaveProgress = std::function<void(const std::string&)>;

struct Task {
  std::string name;  ///< To show as progress.
  std::function<std::string(const SaveProgress&)> run;
  double seconds = 0;  ///< That it may take.
};

struct TaskOutcome {
  enum class Ending : std::uint8_t { finished, out_of_time, out_of_memory, failed };

  Ending ending = Ending::finished;
  std::string output;  ///< What it returned, or else what is known of why it failed.
  double seconds = 0;  ///< That it took.
  std::string saved;   ///< The last progress that it saved.
};

}  // namespace lds
