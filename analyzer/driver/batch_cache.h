// Keeps the analysis of each batch of kernels, so that an edit to one kernel pays for its batch alone.
//
// The key has the batch's IR with its debug locations, the kernels' launches, and the options. All else that the
// analysis has learnt came from the source map, so those answers are kept with the result, and are asked again before
// it is used. For example, renaming a pointer changes no IR, but it changes the line of text that a finding shows.
//
// A result has its lines in it, so an edit that adds a line also costs the batches below it.
#pragma once

#include "analyzer/cache/cache.h"
#include "analyzer/driver/kernel_shards.h"

namespace lds {

/// Gives what `analyse` does for the kernels of a batch. `cache` may be null.
AnalysedKernels analyse_or_recall(const Compilation& compilation, const Compilation::Batch& batch,
                                  const LintOptions& options, const Cache* cache,
                                  llvm::function_ref<AnalysedKernels()> analyse);

}  // namespace lds
