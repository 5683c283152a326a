#include "analyzer/driver/kernel_shards.h"

#include <llvm/ADT/STLExtras.h>

#include "analyzer/driver/serialised_types.h"
#include "analyzer/worker/isolation.h"

namespace lds {

LDS_FIELDS(PlannedLaunch, launch, block, block_origin, block_is_assumed, other_blocks)
LDS_FIELDS(KernelErrors, impossible_launches, why_skipped)
LDS_FIELDS(AnalysedKernels, result, plans, errors)

namespace {

/// The size of a kernel's source is a poor guide to its cost, so a core that is done early takes another shard.
constexpr std::size_t kShardsPerCore = 4;

/// Deals out the batches that have some of the kernels, the largest first, each to the shard that has least so far.
std::vector<std::vector<std::size_t>> deal_out(std::vector<Compilation::Batch> batches,
                                               const std::set<std::size_t>& kernels, std::size_t most) {
  const auto is_wanted = [&](std::size_t kernel) { return kernels.contains(kernel); };
  std::erase_if(batches, [&](const Compilation::Batch& batch) { return llvm::none_of(batch.kernels(), is_wanted); });
  std::ranges::sort(batches, std::greater(), &Compilation::Batch::instructions);
  std::vector<std::vector<std::size_t>> shards(std::min(batches.size(), most));
  std::vector<std::size_t> loads(shards.size());
  for (const Compilation::Batch& batch : batches) {
    const auto lightest = llvm::min_element(loads);
    *lightest += batch.instructions;
    llvm::copy_if(batch.kernels(), std::back_inserter(shards[lightest - loads.begin()]), is_wanted);
  }
  for (std::vector<std::size_t>& shard : shards) llvm::sort(shard);
  return shards;
}

AnalysedKernels joined(std::vector<AnalysedKernels> shards) {
  AnalysedKernels all;
  std::multimap<std::size_t, std::pair<PlannedLaunch*, LaunchResult*>> by_kernel;
  for (AnalysedKernels& shard : shards) {
    for (auto&& [planned, launch] : llvm::zip_equal(shard.plans, shard.result.launches))
      by_kernel.emplace(planned.first, std::pair(&planned.second, &launch));
    all.errors.merge(shard.errors);
    all.result.parameter_names.merge(shard.result.parameter_names);
  }
  for (const auto& [kernel, parts] : by_kernel) {
    all.plans.emplace_back(kernel, std::move(*parts.first));
    all.result.launches.push_back(std::move(*parts.second));
  }
  return all;
}

}  // namespace

AnalysedKernels analyse_in_shards(const Compilation& compilation, const std::set<std::size_t>& kernels, unsigned cores,
                                  const ShardWork& work, const ProcessLimits& limits, const JobContext& context) {
  const std::vector<std::vector<std::size_t>> shards =
      deal_out(compilation.batches(), kernels, cores > 1 ? cores * kShardsPerCore : 1);
  if (shards.size() < 2) return work(llvm::to_vector(kernels));

  // A shard needs no limit on its time, as it ends with its job.
  std::vector<Task> tasks;
  tasks.reserve(shards.size());
  for (const std::vector<std::size_t>& shard : shards) {
    tasks.push_back({.run = [&](const SaveProgress&) {
      const AnalysedKernels analysed = work(shard);
      return to_bytes(analysed, context.dependencies.answers);
    }});
  }

  std::vector<AnalysedKernels> results;
  const WorkerOptions workers{{.mebibytes = limits.mebibytes, .jobs = cores}};
  for (const auto& [shard, outcome] : llvm::zip_equal(shards, run_isolated(tasks, workers))) {
    if (outcome.ending != TaskOutcome::Ending::finished) {
      results.push_back(work(shard));
      continue;
    }
    auto [analysed, answers] =
        from_bytes<std::pair<AnalysedKernels, decltype(FileDependencies::answers)>>(outcome.output);
    context.dependencies.add({std::move(answers)});
    results.push_back(std::move(analysed));
  }
  return joined(std::move(results));
}

}  // namespace lds
