#pragma once

#include <map>
#include <string>

#include "validate/drive/gpu_host.h"

namespace lds::validate {

/// The nanoseconds of all the launches of each kernel, by KernelName::qualified.
using KernelTimes = std::map<std::string, double>;

/// Runs `program` under the host's profiler with no counters, which leaves its files at `stem` with some ending. Throws
/// InputError.
KernelTimes time_kernels(const GpuHost& host, Command program, const Path& stem);

}  // namespace lds::validate
