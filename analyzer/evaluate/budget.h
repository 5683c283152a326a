#pragma once

#include <cstdint>

#include "analyzer/evaluate/access_profile.h"

namespace lds {

/// Thrown to end an evaluation early.
struct Stop {
  Ending ending = Ending::out_of_steps;
  const llvm::Instruction* where = nullptr;
};

/// Bounds the time, and since whatever is stored is charged for, the memory too.
class Budget {
 public:
  explicit Budget(std::int64_t steps) : left_(steps) {}

  void spend(std::int64_t steps, const llvm::Instruction* where) {
    left_ -= steps;
    if (left_ < 0) throw Stop{Ending::out_of_steps, where};
  }

 private:
  std::int64_t left_;
};

}  // namespace lds
