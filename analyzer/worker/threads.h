#pragma once

#include <cstddef>
#include <functional>

namespace lds {

/// Calls `work` with each number below `count`. All threads have ended when it returns, so it is safe to fork again,
/// which it would not be with LLVM's pool.
void run_in_threads(std::size_t count, unsigned most_threads, const std::function<void(std::size_t)>& work);

}  // namespace lds
