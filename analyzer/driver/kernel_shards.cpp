#include "analyzer/driver/kernel_shards.h"

#include <llvm/ADT/STLExtras.h>

#include "analyzer/driver/serialised_types.h"
#include "analyzer/worker/isolation.h"
#include "analyzer/worker/shared_counter.h"

namespace lds {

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

/// By the first of a batch's wanted kernels.
using Finished = std::map<std::size_t, AnalysedKernels>;

AnalysedKernels joined(Finished finished) {
  AnalysedKernels all;
  for (AnalysedKernels& batch : llvm::make_second_range(finished)) {
    llvm::move(batch.plans, std::back_inserter(all.plans));
    llvm::move(batch.result.launches, std::back_inserter(all.result.launches));
    all.errors.merge(batch.errors);
    all.result.parameter_names.merge(batch.result.parameter_names);
    all.result.dump += batch.result.dump;
  }
  return all;
}

/// What the shards that did not fail have finished.
Finished run_shards(std::span<const std::vector<std::size_t>> queue, unsigned shards, const ShardWork& work,
                    const ProcessLimits& limits, const JobContext& context) {
  SharedCounter counter;
  // A shard needs no limit on its time, as it ends with its job.
  const Task shard{.run = [&](const SaveProgress&) {
    Finished own;
    for (std::size_t next = counter.take(); next < queue.size(); next = counter.take())
      own[queue[next].front()] = work(queue[next]);
    return to_bytes(own, context.dependencies.answers);
  }};
  Finished finished;
  for (const TaskOutcome& outcome :
       run_isolated(std::vector(shards, shard), {{.mebibytes = limits.mebibytes, .jobs = shards}})) {
    if (outcome.ending != TaskOutcome::Ending::finished) continue;
    auto [own, answers] = from_bytes<std::pair<Finished, decltype(FileDependencies::answers)>>(outcome.output);
    context.dependencies.add({std::move(answers)});
    finished.merge(own);
  }
  return finished;
}

}  // namespace

AnalysedKernels analyse_in_shards(const Compilation& compilation, const std::set<std::size_t>& kernels, unsigned cores,
                                  const ShardWork& work, const ProcessLimits& limits, const JobContext& context) {
  const std::vector<std::vector<std::size_t>> queue = queue_of(compilation.batches(), kernels);
  const unsigned shards = std::min<std::size_t>(cores, queue.size());
  Finished finished = shards > 1 ? run_shards(queue, shards, work, limits, context) : Finished();
  for (const std::vector<std::size_t>& batch : queue) {
    if (!finished.contains(batch.front())) finished[batch.front()] = work(batch);
  }
  return joined(std::move(finished));
}

}  // namespace lds
