#pragma once

#include <chrono>
#include <limits>
#include <stdexcept>

namespace lds {

class Stopwatch {
 public:
  /// Since it was made.
  double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

struct OutOfTime : std::runtime_error {
  OutOfTime() : std::runtime_error("the time has run out") {}
};

/// Bounds work that cannot be stopped from outside, or that must clean up first. By default it never comes.
class Deadline {
 public:
  Deadline() = default;
  explicit Deadline(double seconds) : seconds_(seconds) {}

  bool has_passed() const { return watch_.seconds() >= seconds_; }

  /// Throws OutOfTime once the seconds have passed.
  void check() const {
    if (has_passed()) throw OutOfTime();
  }

 private:
  Stopwatch watch_;
  double seconds_ = std::numeric_limits<double>::infinity();
};

}  // namespace lds
