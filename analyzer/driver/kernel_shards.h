// Shares out the kernels of one large file among the cores.
//
// The job's process parses the file, and then forks a shard for each core. The shards inherit the AST and the IR, take
// one batch of kernels after another from a queue, and send back only results. What a failed shard had taken is done
// again in the job's own process, where it fails in the way that it would have without shards.
#pragma once

#include "analyzer/driver/compilation.h"
#include "analyzer/driver/file_analysis.h"

namespace lds {

struct KernelErrors {
  std::vector<Failure> impossible_launches;
  std::optional<std::string> why_skipped;
};

/// What the analysis gives for some of a compilation's kernels.
struct AnalysedKernels {
  FileResult result;  ///< Only its launches, its parameters and its dump are set.
  std::vector<std::pair<std::size_t, PlannedLaunch>> plans;  ///< For each of those launches, with its kernel's number.
  std::map<std::size_t, KernelErrors> errors;                ///< By the kernel's number.
};

/// It is given kernels of one batch, and must give their launches in that order.
using ShardWork = std::function<AnalysedKernels(std::span<const std::size_t> kernels)>;

/// Works on some of a compilation's kernels. The launches are in the order of those, however many shards there were.
AnalysedKernels analyse_in_shards(const Compilation& compilation, const std::set<std::size_t>& kernels, unsigned cores,
                                  const ShardWork& work, const ProcessLimits& limits, const JobContext& context);

}  // namespace lds
