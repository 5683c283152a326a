#include "analyzer/lowering/lowering.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Verifier.h>

#include <tuple>

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include "analyzer/lowering/amd/amd_instructions.h"
#include "analyzer/lowering/amd/direct_loads.h"
#include "analyzer/lowering/amd/register_use.h"
#include "analyzer/lowering/ir/block_hints.h"
#include "analyzer/lowering/ir/combined_atomics.h"
#include "analyzer/lowering/ir/intrinsics.h"
#include "analyzer/lowering/ir/ir_accesses.h"
#include "analyzer/lowering/ir/lane_exchange.h"
#include "analyzer/lowering/ir/merged_locations.h"
#include "analyzer/lowering/ir/shared_memory.h"
#include "analyzer/lowering/ir/traps.h"
#include "analyzer/lowering/ir/used_bytes.h"
#include "analyzer/lowering/ir/vector_casts.h"
#include "analyzer/lowering/nvidia/clusters.h"
#include "analyzer/lowering/nvidia/inline_ptx.h"
#include "analyzer/lowering/optimise/conditional_accesses.h"
#include "analyzer/lowering/optimise/kernel_copy.h"
#include "analyzer/lowering/optimise/optimiser.h"

namespace lds {
namespace {

/// Takes an instruction's merged locations apart. A wide load that was made of several merged loads has one such
/// location for each of its elements, and the n-th branch of each belongs to its n-th branch.
void list_branches(MemoryInstruction& instruction) {
  const auto unpacked = llvm::map_to_vector(instruction.sources, branches_of);
  std::vector<Sources> branches(unpacked.front().size());
  for (const Sources& element : unpacked) {
    for (const auto& [index, branch] : llvm::enumerate(branches))
      llvm::append_range(branch, element.size() == branches.size() ? Sources{element[index]} : element);
  }
  instruction.sources = branches.front();
  instruction.other_branches.assign(branches.begin() + 1, branches.end());
}

/// `asm goto` is taken to fall through, and is reported as not followed.
void remove_assembly_jumps(LoweredKernel& kernel) {
  for (llvm::BasicBlock& block : *kernel.function) {
    auto* jump = llvm::dyn_cast<llvm::CallBrInst>(block.getTerminator());
    if (jump == nullptr) continue;
    llvm::IRBuilder<> builder(jump);
    mark_access(builder, kernel, {.name = "asm goto", .coverage = Coverage::unfollowed, .sources = {source_of(*jump)}},
                nullptr);
    for (llvm::BasicBlock* label : jump->getIndirectDests())
      label->removePredecessor(&block, /*KeepOneInputPHIs=*/true);
    builder.CreateBr(jump->getDefaultDest());
    jump->replaceAllUsesWith(llvm::PoisonValue::get(jump->getType()));
    jump->eraseFromParent();
  }
}

bool is_block_barrier(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr) return false;
  if (const auto* assembly = llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand())) {
    return llvm::any_of(std::array{"bar.sync", "barrier.sync", "barrier.cta.sync", "s_barrier"},
                        [&](llvm::StringRef name) { return assembly->getAsmString().contains(name); });
  }
  const llvm::StringRef name = call->getCalledOperand()->getName();
  return name.starts_with("llvm.nvvm.barrier") || name.starts_with("llvm.amdgcn.s.barrier");
}

void list_block_barriers(LoweredKernel& kernel) {
  for (llvm::Instruction& barrier : llvm::make_filter_range(llvm::instructions(kernel.function), is_block_barrier)) {
    llvm::IRBuilder<> builder(&barrier);
    mark_access(builder, kernel,
                {.name = "barrier",
                 .coverage = Coverage::conflict_free,
                 .sources = {source_of(barrier)},
                 .engine = Engine::block_barrier},
                nullptr);
  }
}

Merging merging_for(const Architecture& target, const Optimisation& optimisation) {
  if (optimisation.level == 0) return Merging::as_written;
  return target.vendor == Vendor::nvidia && optimisation.by_ptxas ? Merging::ptxas : Merging::declared;
}

void lower_as_ptxas(LoweredKernel& kernel, const Optimisation& optimisation) {
  for (llvm::Instruction& instruction : llvm::instructions(kernel.function)) {
    if (optimisation.approximates_division && llvm::isa<llvm::FPMathOperator>(instruction) &&
        instruction.getType()->isFloatTy())
      instruction.setHasAllowReciprocal(true);
  }
  const bool optimises = optimisation.level > 0 && optimisation.by_ptxas;
  if (optimises) {
    remove_unused_ptx(*kernel.function);
    note_used_bytes(*kernel.function);
  }
  translate_inline_ptx(kernel);
  if (optimises) combine_atomics(*kernel.function);
}

}  // namespace

LoweredModule::LoweredModule(const llvm::Module& source, std::span<const std::string> symbols,
                             const Architecture& target, Optimisation optimisation)
    : module_(copy_kernels(source, symbols)) {
  const auto machine = create_target_machine(*module_, target);
  (optimisation.separates_conditionals ? separate_conditional_accesses : locate_conditional_accesses)(*module_);
  if (!optimisation.is_done || has_calls_to_inline(*module_)) optimise(*module_, *machine, optimisation.level);
  if (target.vendor == Vendor::nvidia || optimisation.level == 0) {
    run_passes(*module_, machine.get(), "function(infer-address-spaces,infer-alignment)");
  }
  for (const std::string& symbol : symbols) {
    kernels_.push_back({.arrays_as_written = arrays_mentioned_by(*source.getFunction(symbol)),
                        .block_hints = read_block_hints(*module_->getFunction(symbol), target.wave_size)});
  }

  const bool uses_backend = target.vendor == Vendor::amd && optimisation.level > 0;
  SelectedInstructions selected;
  if (uses_backend) {
    selected = select_amd_instructions(*module_, *machine);
    module_ = std::move(selected.module);
  }
  const Merging merging = merging_for(target, optimisation);
  for (const auto& [symbol, kernel] : llvm::zip(symbols, kernels_)) {
    kernel.function = module_->getFunction(symbol);
    if (optimisation.level > 0)
      kernel.instruction_source = uses_backend ? InstructionSource::llvm_back_end : InstructionSource::ptxas_model;
    lay_out_shared_memory(kernel, selected.arrays.packed());
    remove_assembly_jumps(kernel);
    if (optimisation.lists_barriers) list_block_barriers(kernel);
    if (target.vendor == Vendor::nvidia) {
      lower_as_ptxas(kernel, optimisation);
    } else {
      list_amd_assembly(kernel);
      list_direct_loads(kernel);
    }
    const bool maps_addresses = express_mapped_addresses(*kernel.function);
    restore_sums(*kernel.function);
    list_ir_accesses(kernel, merging, uses_backend);
    if (uses_backend) {
      list_ds_instructions(kernel, selected.by_kernel[symbol], target.compile_as);
      for (MemoryInstruction& instruction : kernel.instructions) selected.arrays.restore_arrays(instruction);
    }
    replace_intrinsics(*kernel.function, target.wave_size);
    if (target.vendor == Vendor::nvidia) list_shuffles(kernel);
    for (MemoryInstruction& instruction : kernel.instructions) instruction.may_leave_block = maps_addresses;
    remove_traps(*kernel.function);
    rule_out_shared_memory(kernel);
    note_array_sizes(kernel);
    llvm::for_each(kernel.instructions, list_branches);
  }
  run_passes(*module_, nullptr, "function(scalarizer<load-store>)");
  for (const LoweredKernel& kernel : kernels_) replace_vector_casts(*kernel.function);
  run_passes(*module_, nullptr, "function(lower-switch,fix-irreducible,loop-simplify,lcssa)");
}

LoweredModule::~LoweredModule() = default;

void LoweredModule::verify() const { verify_lowered(*module_); }

std::unique_ptr<llvm::Module> prepare_for_lowering(const llvm::Module& source, std::span<const std::string> symbols,
                                                   const Architecture& target) {
  std::unique_ptr<llvm::Module> module = copy_kernels(source, symbols);
  // AMD's compiler is LLVM, whose passes must then run in their own order.
  if (target.vendor == Vendor::nvidia) inline_helpers_as_nvcc(*module, *create_target_machine(*module, target));
  return module;
}

std::optional<RegisterUse> count_registers(const llvm::Module& source, const std::string& symbol,
                                           const Architecture& target, Optimisation optimisation) {
  if (target.vendor != Vendor::amd || optimisation.level == 0) return std::nullopt;
  const std::unique_ptr<llvm::Module> module = copy_kernels(source, {&symbol, 1});
  const auto machine = create_target_machine(*module, target);
  optimise(*module, *machine, optimisation.level);
  const RegisterUses uses = allocate_amd_registers(*module, *machine);
  return uses.contains(symbol) ? std::optional(uses.at(symbol)) : std::nullopt;
}

void verify_lowered(const llvm::Module& module) {
  std::string complaints;
  llvm::raw_string_ostream stream(complaints);
  if (llvm::verifyModule(module, &stream)) throw std::logic_error("the lowered IR is not valid: " + complaints);
}

}  // namespace lds
