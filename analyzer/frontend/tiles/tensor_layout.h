#pragma once

#include "analyzer/frontend/tiles/kernel_code.h"

namespace lds {

/// Finds the layout that a call of CuTe's `make_tensor` is given, and where that is written.
TensorLayout find_tensor_layout(const KernelCode& code, const FunctionUsers& users, const KernelCode::Mention& call);

}  // namespace lds
