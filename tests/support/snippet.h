#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "analyzer/core/report.h"
#include "analyzer/driver/lint.h"

namespace lds {

std::ostream& operator<<(std::ostream& stream, const Count& count);
std::ostream& operator<<(std::ostream& stream, Certainty certainty);

}  // namespace lds

namespace lds::test {

/// The options that flags such as "--arch gfx942 --block 64" give.
LintOptions options_from(const std::string& flags);

/// Lints `source` as test.cu. Throws if anything fails.
Report lint_source(const std::string& source, const std::string& flags = "");

/// A kernel around `body`, which starts on line 2. It has `t` (threadIdx.x), `data` (int*), the unknown `n`, and `s`,
/// an int array in shared memory whose accesses the optimiser cannot delete.
std::string kernel_with(const std::string& body);

/// Lints such a kernel, as one warp of sm_90 unless `flags` say otherwise.
Report lint_body(const std::string& body, const std::string& flags = "");
KernelPrediction predict(const std::string& body, const std::string& flags = "");

/// Each finding as "line: severity: message".
std::vector<std::string> findings_of(const Report& report);

/// The names of a kernel's shared-memory instructions, each once, in the order of the source.
std::string instructions_of(const KernelPrediction& kernel);

}  // namespace lds::test
