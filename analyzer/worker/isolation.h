#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "analyzer/worker/child_process.h"

namespace lds {

struct IsolatedTask {
  std::string name;
  std::function<std::string()> run;
};

/// Runs each task in a process of its own, so that a crash or a passed limit costs only that one.
std::vector<TaskOutcome> run_isolated(std::span<const IsolatedTask> tasks, const ProcessLimits& limits);

}  // namespace lds
