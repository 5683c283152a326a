#include "analyzer/driver/compilation.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>

#include "analyzer/checks/deleted_access.h"
#include "analyzer/cost/row_proof.h"
#include "analyzer/lowering/optimise/kernel_copy.h"

namespace lds {
namespace {

/// Small kernels share a batch until it has this many instructions, as each batch has a cost of its own.
constexpr std::size_t kInstructionsOfBatch = 4000;

/// Kernels that share this many, as the instances of a CuTe kernel do, stay together, so that those are optimised once.
constexpr std::size_t kInstructionsWorthSharing = 20'000;

std::vector<Compilation::Batch> make_batches(const llvm::Module& module, std::span<const std::string> symbols) {
  std::vector<Compilation::Batch> batches(1);
  llvm::DenseSet<const llvm::Function*> in_batch;
  for (const auto& [index, symbol] : llvm::enumerate(symbols)) {
    const std::vector<const llvm::Function*> functions = functions_reached_from(*module.getFunction(symbol));
    std::size_t shared = 0;
    for (const llvm::Function* function : functions)
      shared += in_batch.contains(function) ? function->getInstructionCount() : 0;
    if (batches.back().instructions >= kInstructionsOfBatch && shared < kInstructionsWorthSharing) {
      batches.push_back({index});
      in_batch.clear();
    }
    batches.back().end = index + 1;
    for (const llvm::Function* function : functions)
      batches.back().instructions += in_batch.insert(function).second ? function->getInstructionCount() : 0;
  }
  return batches;
}

Optimisation optimisation_for(const Architecture& target, const CompileFlags& flags) {
  if (flags.device_debug) return {.level = 0};
  // nvcc's -O is for the host code alone.
  return target.vendor == Vendor::nvidia
             ? Optimisation{.by_ptxas = flags.ptxas_optimises, .approximates_division = flags.approximates_division()}
             : Optimisation{flags.optimisation_level.value_or(3)};
}

}  // namespace

Compilation::Compilation(const ParseInput& input, const std::optional<ParseRecipe>& recipe, const FileJob& job,
                         const LintOptions& options, const ParseEnvironment& environment,
                         const TranslationUnit::HostSideSource& read_ahead)
    : unit_(input, recipe, job.incoming, environment, read_ahead),
      target_(input.target),
      thresholds_(job.input->config->thresholds),
      optimisation_(optimisation_for(target_, input.flags)),
      verifies_ir_(options.verifies_ir) {
  for (const Kernel& kernel : unit_.kernels()) symbols_.push_back(kernel.symbol);
  if (symbols_.empty()) return;
  prepared_ = prepare_for_lowering(unit_.module(), symbols_, target_);
  digester_ = std::make_unique<ModuleDigester>(prepared_->getContext());
  batches_ = make_batches(*prepared_, symbols_);
}

const Compilation::Batch& Compilation::batch_of(std::size_t kernel) const {
  return *llvm::partition_point(batches_, [&](const Batch& batch) { return batch.end <= kernel; });
}

std::span<const std::string> Compilation::symbols_of(const Batch& batch) const {
  return std::span(symbols_).subspan(batch.first, batch.end - batch.first);
}

const llvm::Module& Compilation::module_of(const Batch& batch) const {
  if (batches_.size() == 1) return *prepared_;
  if (latest_batch_.first != &batch) latest_batch_ = {&batch, copy_kernels(*prepared_, symbols_of(batch))};
  return *latest_batch_.second;
}

std::string Compilation::digest_of(const Batch& batch) const { return digester_->digest_of(module_of(batch)); }

KernelView Compilation::optimised(std::size_t kernel) const {
  const Batch& batch = batch_of(kernel);
  auto entry = lowered_.find(&batch);
  if (entry == lowered_.end()) {
    entry = lowered_.try_emplace(&batch, module_of(batch), symbols_of(batch), target_, optimisation_).first;
    if (verifies_ir_) entry->second.verify();
  }
  return view_of(kernel, entry->second.kernels()[kernel - batch.first], optimised_memo_);
}

KernelView Compilation::view_of(std::size_t kernel, const LoweredKernel& code, EvaluationMemo& memo) const {
  const Kernel& described = unit_.kernels()[kernel];
  return {source_, described, code, target_, thresholds_, described.launches.size() > 1 ? &memo : nullptr};
}

KernelView Compilation::as_written(std::size_t kernel, llvm::function_ref<bool(std::size_t)> is_likely) {
  if (!as_written_.contains(kernel)) {
    std::vector<std::size_t> batch;
    for (const std::size_t other : batch_of(kernel).kernels()) {
      if (other == kernel || (!as_written_.contains(other) && is_likely(other))) batch.push_back(other);
    }
    const auto symbols = llvm::map_to_vector(batch, [&](std::size_t each) { return symbols_[each]; });
    const LoweredModule& plain = unoptimised_.emplace_back(module_of(batch_of(kernel)), symbols, target_, kAsWritten);
    if (verifies_ir_) plain.verify();
    for (const auto& [each, code] : llvm::zip(batch, plain.kernels())) as_written_[each] = &code;
  }
  return view_of(kernel, *as_written_.at(kernel), written_memo_);
}

bool Compilation::may_have_deleted(std::size_t kernel) const {
  const LoweredKernel& code = optimised(kernel).lowered();
  return code.instruction_source != InstructionSource::as_written && !one_sided_arrays(code).empty();
}

KernelView Compilation::as_written_for_analysis(std::size_t kernel) {
  return as_written(
      kernel, [&](std::size_t other) { return may_have_deleted(other) || Attribution::is_needed(optimised(other)); });
}

KernelView Compilation::attributed(std::size_t kernel) {
  KernelView view = optimised(kernel);
  if (!Attribution::is_needed(view)) return view;
  return view.through(attributions_.try_emplace(kernel, view, as_written_for_analysis(kernel).lowered()).first->second);
}

std::optional<KernelView> Compilation::with_deleted_accesses(std::size_t kernel) {
  return may_have_deleted(kernel) ? std::optional(as_written_for_analysis(kernel)) : std::nullopt;
}

std::optional<RegisterUse> Compilation::register_use(std::size_t kernel) {
  const auto [known, is_new] = register_uses_.try_emplace(kernel);
  if (is_new) known->second = count_registers(unit_.module(), symbols_[kernel], target_, optimisation_);
  return known->second;
}

std::map<ArrayId, RowProof> Compilation::row_proofs(std::size_t kernel, const Dim3& block,
                                                    const std::map<ArrayId, ArrayShape>& arrays, std::int64_t steps) {
  // With --block, the source's own launches are not analysed, but the edit must still suit them.
  std::set<Dim3> blocks = {block};
  for (const Launch& launch : unit_.kernels()[kernel].launches) {
    const std::optional<Dim3> own = complete(launch.block);
    if (own && !block_error(target_, *own)) blocks.insert(*own);
  }
  const auto ids = llvm::make_first_range(arrays);
  std::map<ArrayId, RowProof> proofs;
  for (const Dim3& each : blocks) {
    const auto [known, is_new] = row_proofs_.try_emplace({kernel, each, {ids.begin(), ids.end()}});
    if (is_new) known->second = prove_rows(unit_.module(), optimised(kernel), each, arrays, steps);
    for (const auto& [array, proof] : known->second) proofs[array].join(proof);
  }
  return proofs;
}

}  // namespace lds
