#include "analyzer/worker/threads.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace lds {

void run_in_threads(std::size_t count, unsigned most_threads, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  const auto take_turns = [&] {
    for (std::size_t index = next++; index < count; index = next++) work(index);
  };
  std::vector<std::future<void>> helpers;
  // One that cannot be given a thread is deferred, and then finds nothing left to do.
  while (helpers.size() + 1 < std::min<std::size_t>(count, most_threads))
    helpers.push_back(std::async(std::launch::async | std::launch::deferred, take_turns));
  take_turns();
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace lds
