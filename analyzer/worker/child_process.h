#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

#include <utility>
#include "analyzer/worker/task.h"
#include "support/clock.h"

namespace lds {

/// A forked copy of this process that runs one task within limits, and sends its output through a pipe.
class ChildProcess {
 public:
  /// Throws InputError.
  ChildProcess(const Task& task, unsigned mebibytes);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  /// To be polled.
  int pipe() const { return pipe_; }

  /// Takes what the pipe has. With the last of it comes the outcome.
  std::optional<TaskOutcome> receive();

  /// What the task has saved since this was last called.
  std::string take_progress() { return std::exchange(outcome_.saved, ""); }

 private:
  TaskOutcome ended(TaskOutcome::Ending ending);
  TaskOutcome failure();

  Stopwatch watch_;
  pid_t id_ = -1;
  int pipe_ = -1;
  std::string received_;
  TaskOutcome outcome_;
};

}  // namespace lds
