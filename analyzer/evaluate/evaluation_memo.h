#pragma once

#include <deque>

#include "analyzer/evaluate/evaluation.h"

namespace lds {

/// The latest evaluations of one kernel. The launches of a kernel often differ only in arguments that an evaluation
/// never reads, as its shared addresses do not depend on a global matrix's strides, and those launches then share one.
class EvaluationMemo {
 public:
  /// Gives what lds::evaluate does. A kernel must outlive this, and always come with the same parameters.
  AccessProfile evaluate(const LoweredKernel& kernel, const EvaluationRequest& request);

 private:
  struct Entry {
    const LoweredKernel* kernel = nullptr;
    EvaluationRequest request;
    AccessProfile profile;
  };

  std::deque<Entry> entries_;
};

}  // namespace lds
