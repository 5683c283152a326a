#include "analyzer/driver/kernel_shards.h"

#include <llvm/ADT/STLExtras.h>

#include "analyzer/driver/serialised_types.h"
#include "analyzer/worker/isolation.h"
#include "analyzer/worker/shared_counter.h"

namespace lds {

LDS_FIELDS(PlannedLaunch, launch, block, block_origin, block_is_assumed, other_blocks)
LDS_FIELDS(KernelErrors, impossible_launches, why_skipped)
LDS_FIELDS(AnalysedKernels, result, plans, errors)

namespace {

/// The wanted kernels of each batch that has some. The largest come first, so that no core is left with one at the end.
std::vector<std::vector<std::size_t>> queue_of(std::vector<Compilation::Batch> batches,
                                               const std::set<std::size_t>& kernels) {
  std::ranges::sort(batches, std::greater(), &Compilation::Batch::instructions);
  std::vector<std::vector<std::size_t>> queue;
  for (const Compilation::Batch& batch : batches) {
    std::vector<std::size_t> wanted(kernels.lower_bound(batch.first), kernels.lower_bound(batch.end));
    if (!wanted.empty()) queue.push_back(std::move(wanted));
  }
  return queue;
}

/// By the place in the queue.
using Finished = std::map<std::size_t, AnalysedKernels>;

AnalysedKernels joined(Finished finished) {
  AnalysedKernels all;
  std::multimap<std::size_t, std::pair<PlannedLaunch*, LaunchResult*>> by_kernel;
  for (AnalysedKernels& batch : llvm::make_second_range(finished)) {
    for (auto&& [planned, launch] : llvm::zip_equal(batch.plans, batch.result.launches))
      by_kernel.emplace(planned.first, std::pair(&planned.second, &launch));
    all.errors.merge(batch.errors);
    all.result.parameter_names.merge(batch.result.parameter_names);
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
  const std::vector<std::vector<std::size_t>> queue = queue_of(compilation.batches(), kernels);
  const std::size_t shards = std::min<std::size_t>(cores, queue.size());
  if (shards < 2) return work(llvm::to_vector(kernels));

  SharedCounter counter;
  // A shard needs no limit on its time, as it ends with its job.
  const Task shard{.run = [&](const SaveProgress&) {
    Finished own;
    for (std::size_t next = counter.take(); next < queue.size(); next = counter.take()) own[next] = work(queue[next]);
    return to_bytes(own, context.dependencies.answers);
  }};
  Finished finished;
  for (const TaskOutcome& outcome :
       run_isolated(std::vector(shards, shard), {{.mebibytes = limits.mebibytes, .jobs = cores}})) {
    if (outcome.ending != TaskOutcome::Ending::finished) continue;
    auto [own, answers] = from_bytes<std::pair<Finished, decltype(FileDependencies::answers)>>(outcome.output);
    context.dependencies.add({std::move(answers)});
    finished.merge(own);
  }
  for (const auto& [place, batch] : llvm::enumerate(queue)) {
    if (!finished.contains(place)) finished[place] = work(batch);
  }
  return joined(std::move(finished));
}

}  // namespace lds
