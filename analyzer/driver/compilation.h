#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <deque>
#include <map>
#include <optional>

#include <llvm/ADT/Sequence.h>
#include <llvm/IR/Module.h>
#include "analyzer/cost/attribution.h"
#include "analyzer/driver/job.h"
#include "analyzer/driver/lint_options.h"
#include "analyzer/driver/recording_source_map.h"
#include "analyzer/evaluate/evaluation_memo.h"
#include "analyzer/frontend/translation_unit.h"
#include "analyzer/lowering/ir/module_digest.h"
#include "analyzer/lowering/lowering.h"

namespace lds {

/// A file as it is compiled for one architecture. It is parsed at once, and its kernels are lowered when they are first
/// needed, a batch at a time.
class Compilation {
 public:
  Compilation(const ParseInput& input, const std::optional<ParseRecipe>& recipe, const FileJob& job,
              const LintOptions& options, const ParseEnvironment& environment,
              const TranslationUnit::HostSideSource& read_ahead);

  const TranslationUnit& unit() const { return unit_; }
  const Architecture& target() const { return target_; }
  const Thresholds& thresholds() const { return thresholds_; }
  const Optimisation& optimisation() const { return optimisation_; }

  /// The source map that its views have.
  const RecordingSourceMap& source() const { return source_; }

  /// Kernels are numbered as in the unit.
  std::size_t kernel_count() const { return symbols_.size(); }
  KernelView optimised(std::size_t kernel) const;

  /// Some consecutive kernels that are optimised together. The inliner's choices may depend on which those are, so they
  /// do not depend on the number of cores.
  struct Batch {
    std::size_t first = 0;
    std::size_t end = 0;
    std::size_t instructions = 0;  ///< Before they are optimised.

    auto kernels() const { return llvm::seq(first, end); }
  };
  const std::vector<Batch>& batches() const { return batches_; }
  const Batch& batch_of(std::size_t kernel) const;

  /// Of all the IR that the lowering of a batch starts from.
  std::string digest_of(const Batch& batch) const;

  std::map<ArrayId, ArrayDeclaration> declarations_of(std::size_t kernel) const {
    return unit_.arrays().declarations_for(symbols_[kernel]);
  }

  /// It takes along the other kernels of the batch that are likely to be asked for.
  KernelView as_written(std::size_t kernel, llvm::function_ref<bool(std::size_t)> is_likely);

  /// The optimised kernel, with the cost of each instruction on the source access that causes it.
  KernelView attributed(std::size_t kernel);

  /// The kernel as it is written, if the optimiser may have deleted some of its accesses.
  std::optional<KernelView> with_deleted_accesses(std::size_t kernel);

  /// Whether the indices into some arrays stay within their rows, in a block and in those of the kernel's launches.
  std::map<ArrayId, RowProof> row_proofs(std::size_t kernel, const Dim3& block,
                                         const std::map<ArrayId, ArrayShape>& arrays, std::int64_t steps);

  /// None for NVIDIA.
  std::optional<RegisterUse> register_use(std::size_t kernel);

 private:
  KernelView view_of(std::size_t kernel, const LoweredKernel& code, EvaluationMemo& memo) const;
  std::span<const std::string> symbols_of(const Batch& batch) const;
  /// The IR of a batch alone. It is valid until that of another is asked for.
  const llvm::Module& module_of(const Batch& batch) const;
  bool may_have_deleted(std::size_t kernel) const;
  KernelView as_written_for_analysis(std::size_t kernel);

  TranslationUnit unit_;
  RecordingSourceMap source_{unit_};
  Architecture target_;
  Thresholds thresholds_;
  Optimisation optimisation_;
  bool verifies_ir_;
  std::vector<std::string> symbols_;
  std::unique_ptr<llvm::Module> prepared_;
  std::unique_ptr<ModuleDigester> digester_;
  std::vector<Batch> batches_;
  /// A copy takes time for each function of the module that it comes from, so a batch is taken out of `prepared_` once.
  mutable std::pair<const Batch*, std::unique_ptr<llvm::Module>> latest_batch_;
  mutable std::map<const Batch*, LoweredModule> lowered_;
  mutable EvaluationMemo optimised_memo_;
  EvaluationMemo written_memo_;
  std::deque<LoweredModule> unoptimised_;
  std::map<std::size_t, const LoweredKernel*> as_written_;
  std::map<std::size_t, std::optional<RegisterUse>> register_uses_;
  std::map<std::size_t, Attribution> attributions_;
  std::map<std::tuple<std::size_t, Dim3, std::set<ArrayId>>, std::map<ArrayId, RowProof>> row_proofs_;
};

}  // namespace lds
