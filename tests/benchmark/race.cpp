#include "tests/benchmark/race.h"

#include <fmt/ranges.h>
#include <sched.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "support/input_error.h"

namespace lds::benchmark {
namespace {

cpu_set_t allowed_cores() {
  cpu_set_t cores;
  sched_getaffinity(0, sizeof cores, &cores);
  return cores;
}

/// The programs that are started meanwhile inherit it.
class CoreLimit {
 public:
  explicit CoreLimit(unsigned count) {
    cpu_set_t few = all_;
    for (int core = CPU_SETSIZE - 1; count != 0 && std::cmp_greater(CPU_COUNT(&few), count); --core)
      CPU_CLR(core, &few);
    sched_setaffinity(0, sizeof few, &few);
  }
  CoreLimit(const CoreLimit&) = delete;
  CoreLimit& operator=(const CoreLimit&) = delete;
  ~CoreLimit() { sched_setaffinity(0, sizeof all_, &all_); }

 private:
  cpu_set_t all_ = allowed_cores();
};

}  // namespace

Cost run_once(const Contender& contender) {
  contender.prepare();
  const CoreLimit limit(contender.cores);
  const auto start = std::chrono::steady_clock::now();
  const Finished finished = execute(contender.command);
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  if (!finished.succeeded()) throw InputError("'{}' {}", fmt::join(contender.command.words, " "), finished.describe());
  return {time.count(), static_cast<double>(finished.peak_bytes) / 1e6, finished.output};
}

Race race(const Contender& own, const Contender& other, unsigned rounds) {
  std::vector<Race> all;
  for (unsigned round = 0; round < rounds; ++round) {
    const Cost theirs = run_once(other);
    const Cost ours = run_once(own);
    all.push_back({ours, theirs, ours.seconds / theirs.seconds});
  }
  const auto median_of = [&](auto figure) {
    std::vector<double> values;
    std::ranges::transform(all, std::back_inserter(values), figure);
    return median(values);
  };
  const auto median_cost = [&](Cost Race::* side) -> Cost {
    return {median_of([&](const Race& each) { return (each.*side).seconds; }),
            median_of([&](const Race& each) { return (each.*side).megabytes; })};
  };
  return {median_cost(&Race::own), median_cost(&Race::other), median_of(&Race::ratio)};
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values.at((values.size() - 1) / 2) + values.at(values.size() / 2)) / 2;
}

unsigned available_cores() {
  const cpu_set_t cores = allowed_cores();
  return CPU_COUNT(&cores);
}

}  // namespace lds::benchmark
