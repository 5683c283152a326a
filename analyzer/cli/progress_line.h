#pragma once

#include <chrono>
#include <string>

namespace lds {

/// One line on standard error, which must be a terminal. It shows only in a long run, and Ctrl-C takes it away.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void show(std::size_t done, std::size_t all, const std::string& name);

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool is_shown_ = false;
};

}  // namespace lds
