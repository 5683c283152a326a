#pragma once

#include <functional>
#include <vector>

#include "support/process.h"

namespace lds::benchmark {

struct Contender {
  Command command;
  std::function<void()> prepare = [] {};  ///< Before each run, and not timed.
  unsigned cores = 0;                     ///< 0 for all.
};

struct Cost {
  double seconds = 0;
  double megabytes = 0;  ///< The peak of its largest process.
  std::string output;    ///< It is empty in a median.
};

struct Race {
  Cost own;
  Cost other;
  double ratio = 0;  ///< Of the own time to the other's.
};

/// Throws InputError if it does not do its job.
Cost run_once(const Contender& contender);

/// Runs the two in turn, so that a busy spell of the machine slows both. Each figure is a median over the rounds.
Race race(const Contender& own, const Contender& other, unsigned rounds);

double median(std::vector<double> values);

unsigned available_cores();

}  // namespace lds::benchmark
