#pragma once

#include "analyzer/frontend/tiles/kernel_code.h"

namespace lds {

/// Finds the layout that a call of CuTe's `make_tensor` is given, and where that is written.
TensorLayout find_tensor_layout(const KernelCode& code, const FunctionUsers& users, const KernelCode::Mention& call);

/// A stride such as `bM + Int<1>{}`, whose last number is a padding.
struct PaddedStride {
  Phrase whole;
  std::int64_t elements = 0;
  Knob padding;
};

/// The one of that layout, if it is written with exactly one such stride and has no swizzle.
std::optional<PaddedStride> find_padded_stride(const KernelCode& code, const KernelCode::Mention& call);

}  // namespace lds
