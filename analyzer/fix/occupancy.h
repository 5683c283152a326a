#pragma once

#include "analyzer/core/launch_result.h"

namespace lds {

/// The dynamic shared memory of a launch: what it asks for, or else as much as it touches. None if neither is known.
std::optional<std::int64_t> dynamic_bytes_of(const LaunchResult& launch);

/// How many blocks of a kernel a compute unit holds if each has `shared_bytes`. None if the architecture does not say.
std::optional<unsigned> blocks_per_unit(const KernelPrediction& kernel, const Architecture& target,
                                        std::int64_t shared_bytes);

}  // namespace lds
