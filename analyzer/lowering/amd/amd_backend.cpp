#include "analyzer/lowering/amd/amd_backend.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/PassInfo.h>
#include <llvm/PassRegistry.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "analyzer/lowering/ir/lowered_kernel.h"
#include "analyzer/lowering/optimise/debug_loc_keeper.h"
#include "analyzer/lowering/optimise/scoped_option.h"
#include "analyzer/lowering/optimise/vectorised_sources.h"

namespace lds {
namespace {

/// What the passes below share.
struct Selection {
  SelectedInstructions result;
  DebugLocKeeper lines;
  llvm::ValueToValueMapTy copies;
  llvm::DenseMap<const llvm::Metadata*, std::vector<const llvm::DILocation*>> sources;
  llvm::DenseMap<const llvm::Instruction*, std::vector<const llvm::DILocation*>>
      merged;                                                        ///< By the copy of the access.
  llvm::DenseMap<const llvm::Metadata*, llvm::Instruction*> tagged;  ///< To the copy of the access.
};

bool uses_shared_pointer(const llvm::Instruction& instruction) {
  return instruction.mayReadOrWriteMemory() &&
         llvm::any_of(instruction.operand_values(), [](const llvm::Value* operand) {
           return operand->getType()->isPointerTy() &&
                  operand->getType()->getPointerAddressSpace() == kSharedAddressSpace;
         });
}

/// Gives each access to shared memory an alias scope of its own. Merged accesses and machine instructions keep those.
void tag_accesses(llvm::Module& module, llvm::function_ref<void(llvm::Instruction&, const llvm::MDNode*)> on_tag) {
  llvm::MDBuilder builder(module.getContext());
  llvm::MDNode* domain = builder.createAnonymousAliasScopeDomain();
  for (llvm::Function& function : module) {
    for (llvm::Instruction& access : llvm::make_filter_range(llvm::instructions(function), uses_shared_pointer)) {
      llvm::MDNode* tag = builder.createAnonymousAliasScope(domain);
      access.setMetadata(llvm::LLVMContext::MD_alias_scope,
                         llvm::MDNode::concatenate(access.getMetadata(llvm::LLVMContext::MD_alias_scope),
                                                   llvm::MDNode::get(module.getContext(), tag)));
      on_tag(access, tag);
    }
  }
}

void note_sources(llvm::Module& module, Selection& selection) {
  for (const llvm::Function& function : module) selection.lines.visit(function);
  tag_accesses(
      module, [&](llvm::Instruction& access, const llvm::MDNode* tag) { selection.sources[tag] = sources_of(access); });
}

void take_snapshot(llvm::Module& module, Selection& selection) {
  for (const llvm::Function& function : module) selection.lines.visit(function);
  selection.result.module = llvm::CloneModule(module, selection.copies);
  tag_accesses(module, [&](llvm::Instruction& access, const llvm::MDNode* tag) {
    auto* copy = llvm::cast<llvm::Instruction>(selection.copies[&access]);
    selection.tagged[tag] = copy;
    for (const llvm::MDOperand& scope : access.getMetadata(llvm::LLVMContext::MD_alias_scope)->operands())
      llvm::append_range(selection.merged[copy], selection.sources.lookup(scope.get()));
  });
}

/// Runs a function of ours between two of the back end's passes.
class StepPass : public llvm::ModulePass {
 public:
  explicit StepPass(std::function<void(llvm::Module&)> step) : ModulePass(id), step_(std::move(step)) {}

  bool runOnModule(llvm::Module& module) override {
    step_(module);
    return true;
  }

 private:
  static inline char id = 0;
  std::function<void(llvm::Module&)> step_;
};

class CollectPass : public llvm::MachineFunctionPass {
 public:
  explicit CollectPass(Selection& selection) : MachineFunctionPass(id), selection_(selection) {}

 protected:
  bool runOnMachineFunction(llvm::MachineFunction& function) override {
    std::vector<DsInstruction>& found = selection_.result.by_kernel[function.getName().str()];
    for (const llvm::MachineBasicBlock& block : function) {
      const std::size_t in_earlier_blocks = found.size();
      for (const llvm::MachineInstr& instruction : block) {
        const llvm::StringRef opcode = function.getSubtarget().getInstrInfo()->getName(instruction.getOpcode());
        if (!opcode.starts_with("DS_")) continue;
        DsInstruction ds{opcode.str(), {}, instruction.getDebugLoc().get()};
        for (const llvm::MachineMemOperand* memory : instruction.memoperands()) {
          if (llvm::Instruction* access = origin_of(*memory, instruction))
            ds.served.push_back({access, memory->getOffset(), selection_.merged.lookup(access)});
        }
        // A block that was duplicated into its predecessors still runs once.
        const bool is_duplicate =
            llvm::any_of(llvm::ArrayRef(found).take_front(in_earlier_blocks), [&](const DsInstruction& other) {
              return !ds.served.empty() && other.served == ds.served && other.opcode == ds.opcode;
            });
        if (!is_duplicate) found.push_back(std::move(ds));
      }
    }
    return false;
  }

 private:
  llvm::Instruction* tagged_by(const llvm::MDNode* scopes) const {
    if (scopes == nullptr) return nullptr;
    for (const llvm::MDOperand& scope : scopes->operands()) {
      if (llvm::Instruction* access = selection_.tagged.lookup(scope.get())) return access;
    }
    return nullptr;
  }

  /// Instruction selection drops the tag of an atomic load, and of accesses that it combines, but keeps the first one's
  /// pointer.
  llvm::Instruction* origin_of(const llvm::MachineMemOperand& memory, const llvm::MachineInstr& instruction) const {
    if (llvm::Instruction* access = tagged_by(memory.getAAInfo().Scope)) return access;
    const llvm::BasicBlock* block = instruction.getParent()->getBasicBlock();
    if (block == nullptr) return nullptr;
    for (const llvm::Instruction& candidate : *block) {
      const bool writes = candidate.mayWriteToMemory() && !llvm::isa<llvm::LoadInst>(candidate);
      if (writes == memory.isStore() && memory.getValue() != nullptr &&
          llvm::is_contained(candidate.operand_values(), memory.getValue()) && candidate.mayReadOrWriteMemory()) {
        return tagged_by(candidate.getMetadata(llvm::LLVMContext::MD_alias_scope));
      }
    }
    return nullptr;
  }

  static inline char id = 0;
  Selection& selection_;
};

/// Takes the passes that the back end would run, adds ours, and leaves out those that come too late to matter.
class ShortenedPipeline : public llvm::legacy::PassManagerBase {
 public:
  explicit ShortenedPipeline(Selection& selection) : selection_(selection) {}

  void add(llvm::Pass* pass) override {
    const llvm::PassInfo* info = llvm::PassRegistry::getPassRegistry()->getPassInfo(pass->getPassID());
    const llvm::StringRef name = info != nullptr ? info->getPassArgument() : "";
    // Arguments are easier to evaluate as arguments than as loads, and instruction selection takes either.
    if (complete_ || name == "amdgpu-lower-kernel-arguments") {
      left_out_.emplace_back(pass);
      return;
    }
    ArrayTracker& arrays = selection_.result.arrays;
    const bool packs_arrays = name == "amdgpu-lower-module-lds";
    if (packs_arrays) add_step([&](llvm::Module& module) { arrays.place_markers(module); });
    if (name == "load-store-vectorizer") add_step([this](llvm::Module& module) { note_sources(module, selection_); });
    if (name == "amdgpu-unify-divergent-exit-nodes")
      add_step([this](llvm::Module& module) { take_snapshot(module, selection_); });
    passes_.add(pass);
    if (packs_arrays) add_step([&](llvm::Module&) { arrays.read_markers(); });
    complete_ = name == "si-load-store-opt";
    if (complete_) passes_.add(new CollectPass(selection_));
  }

  void run(llvm::Module& module) {
    if (!complete_ || steps_ != kSteps)
      throw std::logic_error("the AMDGPU back end lacks a pass that lds-lint relies on");
    passes_.run(module);
  }

 private:
  static constexpr int kSteps = 4;

  void add_step(std::function<void(llvm::Module&)> step) {
    passes_.add(new StepPass(std::move(step)));
    ++steps_;
  }

  Selection& selection_;
  llvm::legacy::PassManager passes_;
  std::vector<std::unique_ptr<llvm::Pass>> left_out_;
  bool complete_ = false;
  int steps_ = 0;
};

/// Undoes the back end's marking of casts that cannot be of null, which would hide where a pointer leads.
void restore_casts(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    if (call == nullptr || call->getIntrinsicID() != llvm::Intrinsic::amdgcn_addrspacecast_nonnull) continue;
    call->replaceAllUsesWith(llvm::IRBuilder<>(call).CreateAddrSpaceCast(call->getArgOperand(0), call->getType()));
    call->eraseFromParent();
  }
}

}  // namespace

void hide_library_math(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    if (call == nullptr || !call->getType()->isFPOrFPVectorTy() || call->arg_empty()) continue;
    const llvm::StringRef name = llvm::Intrinsic::getBaseName(call->getIntrinsicID());
    constexpr std::array kNative = {"llvm.sin",   "llvm.cos", "llvm.pow",  "llvm.exp",  "llvm.exp2",
                                    "llvm.exp10", "llvm.log", "llvm.log2", "llvm.log10"};
    constexpr std::array kLibrary = {"llvm.tan",   "llvm.asin", "llvm.acos", "llvm.atan",
                                     "llvm.atan2", "llvm.sinh", "llvm.cosh", "llvm.tanh"};
    const bool is_double = call->getType()->getScalarType()->isDoubleTy();
    if (!llvm::is_contained(kLibrary, name) && !(is_double && llvm::is_contained(kNative, name))) continue;
    // Any operation will do that keeps the operands alive, and whose result nobody can compute.
    llvm::IRBuilder<> builder(call);
    llvm::Value* operands = builder.CreateFAdd(call->getArgOperand(0), call->getArgOperand(call->arg_size() - 1));
    call->replaceAllUsesWith(builder.CreateArithmeticFence(operands, call->getType()));
    call->eraseFromParent();
  }
}

SelectedInstructions select_amd_instructions(llvm::Module& module, llvm::TargetMachine& machine) {
  for (llvm::Function& function : module) hide_library_math(function);
  // Expanded, a division is an estimate in floating point and a correction, which no symbol gets through.
  const ScopedOption keep_divisions("amdgpu-codegenprepare-disable-idiv-expansion", "true");
  Selection selection;
  selection.result.arrays.tag_accesses(module);
  for (const llvm::Function& function : module) selection.lines.visit(function);
  ShortenedPipeline pipeline(selection);
  pipeline.add(new llvm::TargetLibraryInfoWrapperPass(module.getTargetTriple()));
  llvm::TargetPassConfig* config = machine.createPassConfig(pipeline);
  config->setDisableVerify(true);
  pipeline.add(config);
  pipeline.add(new llvm::MachineModuleInfoWrapperPass(&machine));
  config->addISelPasses();
  config->addMachinePasses();
  config->setInitialized();
  pipeline.run(module);
  for (llvm::Function& function : *selection.result.module) restore_casts(function);
  return std::move(selection.result);
}

}  // namespace lds
