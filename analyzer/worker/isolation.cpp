#include "analyzer/worker/isolation.h"

#include <llvm/Support/Errno.h>
#include <llvm/Support/thread.h>
#include <poll.h>

#include <algorithm>
#include <map>

#include "analyzer/worker/child_process.h"
#include "support/input_error.h"

namespace lds {
namespace {

constexpr int kProgressMilliseconds = 100;

/// The tasks whose pipes have something, after a short wait at most.
std::vector<std::size_t> await(const std::map<std::size_t, ChildProcess>& running) {
  std::vector<pollfd> pipes;
  pipes.reserve(running.size());
  for (const auto& [task, child] : running) pipes.push_back({.fd = child.pipe(), .events = POLLIN});
  if (poll(pipes.data(), pipes.size(), kProgressMilliseconds) < 0 && errno != EINTR)
    throw InputError("cannot wait for a process: {}", llvm::sys::StrError());
  std::vector<std::size_t> ready;
  for (auto pipe = pipes.begin(); const auto& [task, child] : running) {
    if (pipe++->revents != 0) ready.push_back(task);
  }
  return ready;
}

/// Its time is not counted, since a debugger may have held it up.
TaskOutcome run_here(const Task& task) {
  TaskOutcome outcome;
  llvm::thread(std::optional(kTaskStackBytes), [&] {
    try {
      outcome.output = task.run([&](const std::string& progress) { outcome.saved = progress; });
    } catch (const std::exception& error) {
      outcome.ending = TaskOutcome::Ending::failed;
      outcome.output = error.what();
    }
  }).join();
  return outcome;
}

}  // namespace

std::vector<TaskOutcome> run_isolated(std::span<const Task> tasks, const WorkerOptions& options) {
  std::vector<TaskOutcome> outcomes(tasks.size());
  if (!options.forks) {
    std::ranges::transform(tasks, outcomes.begin(), run_here);
    return outcomes;
  }
  const unsigned jobs = options.limits.job_count();
  std::map<std::size_t, ChildProcess> running;
  for (std::size_t next = 0; next < tasks.size() || !running.empty();) {
    for (; next < tasks.size() && running.size() < jobs; ++next)
      running.try_emplace(next, tasks[next], options.limits.mebibytes);
    if (options.show_progress)
      options.show_progress(next - running.size(), tasks.size(), tasks[running.begin()->first].name);
    for (const std::size_t task : await(running)) {
      if (std::optional<TaskOutcome> outcome = running.at(task).receive()) {
        outcomes[task] = std::move(*outcome);
        running.erase(task);
      }
    }
  }
  return outcomes;
}

}  // namespace lds
