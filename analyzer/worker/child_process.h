#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>

#include "analyzer/worker/process_limits.h"

namespace lds {

struct TaskOutcome {
  std::string output;
  std::string error;  ///< If not empty, why there is no output.
};

/// A forked copy of this process that runs one task within limits, and sends its output through a pipe.
class ChildProcess {
 public:
  /// Throws InputError.
  ChildProcess(const std::function<std::string()>& task, const ProcessLimits& limits);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  /// To be polled.
  int pipe() const { return pipe_; }

  /// Takes what the pipe has. With the last of it comes the outcome.
  std::optional<TaskOutcome> receive();

 private:
  std::string error();

  const ProcessLimits& limits_;
  pid_t id_ = -1;
  int pipe_ = -1;
  std::string received_;
};

}  // namespace lds
