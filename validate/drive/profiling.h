#pragma once

#include <cstdint>
#include <string>

#include "validate/drive/gpu_host.h"

namespace lds::validate {

enum class CounterSet : std::uint8_t {
  single_wave,  ///< Only the hardware's bank counters, which take one pass.
  verdict,      ///< All that a comparison reads.
  report,       ///< Those, and the metrics of the ladder's report.
};

/// Runs `program` under the host's profiler, and returns the file or folder in `folder` that has the counters.
/// `chip` may be empty. Throws InputError with the cause and the cure.
Path profile_program(const GpuHost& host, const std::string& chip, CounterSet set, const Command& program,
                     const Path& folder);

/// Those that make Nsight Compute write these metrics, with commas between them, to a file as CSV.
Words ncu_options(const Path& file, const std::string& metrics);

}  // namespace lds::validate
