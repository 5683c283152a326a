#pragma once

#include <span>
#include <vector>

#include "analyzer/worker/task.h"
#include "analyzer/worker/worker_options.h"

namespace lds {

/// Runs each task in a process of its own, so that a crash or a passed limit costs only that one.
std::vector<TaskOutcome> run_isolated(std::span<const Task> tasks, const WorkerOptions& options);

}  // namespace lds
