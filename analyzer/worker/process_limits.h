#pragma once

#include <llvm/Support/Threading.h>

#include <functional>
#include <string>

namespace lds {

/// Called several times a second while tasks run, with the name of the oldest one.
using ShowProgress = std::function<void(std::size_t done, std::size_t all, const std::string& name)>;

struct ProcessLimits {
  unsigned seconds = 120;
  unsigned mebibytes = 8192;
  unsigned jobs = 0;  ///< At once. 0 for as many as there are cores.
  ShowProgress show_progress;

  unsigned job_count() const { return llvm::hardware_concurrency(jobs).compute_thread_count(); }
};

}  // namespace lds
