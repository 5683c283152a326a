#include "analyzer/driver/batch_cache.h"

#include <llvm/ADT/STLExtras.h>

#include "analyzer/driver/dumps.h"
#include "analyzer/driver/serialised_types.h"

namespace lds {

LDS_FIELDS(Parameter, name, argument, offset, bytes, type)
LDS_FIELDS(Kernel, name, symbol, location, parameters, max_threads, launches, hints, assumptions, named_values, cluster)
LDS_FIELDS(Optimisation, level, by_ptxas, approximates_division, separates_conditionals, is_done, lists_barriers)

namespace {

/// The result, and the answers for each of the batch's kernels.
using Kept = std::pair<AnalysedKernels, std::vector<RecordingSourceMap::Answers>>;

}  // namespace

AnalysedKernels analyse_or_recall(const Compilation& compilation, const Compilation::Batch& batch,
                                  const LintOptions& options, const Cache* cache,
                                  llvm::function_ref<AnalysedKernels()> analyse) {
  if (cache == nullptr) return analyse();
  const auto kernels = std::span(compilation.unit().kernels()).subspan(batch.first, batch.end - batch.first);
  const std::string key = "batch " + to_bytes(compilation.digest_of(batch), batch.first, kernels, compilation.target(),
                                              compilation.thresholds(), compilation.optimisation(), options.overrides,
                                              options.evaluation, options.verifies_ir);
  const RecordingSourceMap& source = compilation.source();
  if (const std::optional<Cache::Entry> entry = cache->find(key)) {
    auto [analysed, answers] = from_bytes<Kept>(entry->value);
    if (llvm::all_of_zip(kernels, answers, std::bind_front(&RecordingSourceMap::still_gives, &source))) {
      if (options.dumps.contains(Dump::parses)) analysed.result.dump = dump_recalled(kernels);
      return std::move(analysed);
    }
  }
  Kept kept(analyse(), {});
  for (const Kernel& kernel : kernels) kept.second.push_back(source.answers_for(kernel));
  cache->keep(key, to_bytes(kept));
  return std::move(kept.first);
}

}  // namespace lds
