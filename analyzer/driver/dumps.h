#pragma once

// The texts of `--dump`. They are for whoever works on lds-lint or doubts an answer, and their form may change.

#include <set>
#include <string>

#include "analyzer/cost/kernel_view.h"
#include "analyzer/driver/job.h"
#include "analyzer/driver/lint_options.h"

namespace lds {

/// The lowered IR and the memory instructions of a kernel, as far as they are asked for.
std::string dump_kernel(const KernelView& view, const std::set<Dump>& dumps);

/// The address patterns of a launch in shared memory, with their counts and their costs, if they are asked for.
std::string dump_launch(const KernelView& view, const EvaluationRequest& request, const std::set<Dump>& dumps);

/// One line, for the parse with this number in the run.
std::string dump_parse(std::size_t number, const FileJob& job, const ParseRecord& parse);

/// For the kernels that were not analysed again.
std::string dump_recalled(std::span<const Kernel> kernels);

}  // namespace lds
