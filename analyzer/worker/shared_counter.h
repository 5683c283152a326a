#pragma once

#include <atomic>
#include <cstddef>

namespace lds {

/// Hands out 0, 1, 2 and so on, each number once, to this process and to those that it forks.
class SharedCounter {
 public:
  /// Throws InputError.
  SharedCounter();
  SharedCounter(const SharedCounter&) = delete;
  SharedCounter& operator=(const SharedCounter&) = delete;
  ~SharedCounter();

  std::size_t take() { return next_->fetch_add(1); }

 private:
  std::atomic<std::size_t>* next_;
};

}  // namespace lds
