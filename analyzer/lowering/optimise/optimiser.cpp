#include "analyzer/lowering/optimise/optimiser.h"

#include <fmt/format.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>

#include <list>
#include <stdexcept>

#include <optional>
#include "analyzer/lowering/ir/lowered_kernel.h"
#include "analyzer/lowering/optimise/debug_loc_keeper.h"
#include "analyzer/lowering/optimise/helper_inliner.h"
#include "analyzer/lowering/optimise/nvcc_unrolling.h"
#include "analyzer/lowering/optimise/scoped_option.h"
#include "analyzer/lowering/optimise/vectorised_sources.h"
#include "model/hardware/catalog.h"

namespace lds {
namespace {

constexpr auto kOptionsLikeNvcc = std::to_array<std::pair<llvm::StringLiteral, llvm::StringLiteral>>({
    // nvcc leaves the stores of `if (c) a[i] = v; else b[i] = v;` apart, where LLVM would make them one.
    {"sink-common-insts", "false"},
    // It unrolls more readily, and only unrolled accesses can be merged.
    {"unroll-threshold", "1000"},
    {"unroll-partial-threshold", "300"},
    // It removes a store for being overwritten only if that happens in the same block.
    {"dse-memoryssa-otherbb-cost", "1000"},
    // It does not move a load with several uses into the branch that has them.
    {"instcombine-max-sink-users", "1"},
    // It leaves the narrowing of vector loads to ptxas.
    {"disable-vector-combine", "true"},
});

/// nvcc takes `extern __shared__` memory to start at a multiple of 16 bytes, whatever its type. And it keeps the reads
/// of an array that nothing writes.
void declare_arrays_as_nvcc(llvm::Module& module) {
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (variable.getAddressSpace() != kSharedAddressSpace) continue;
    if (variable.isDeclaration()) variable.setAlignment(std::max(variable.getAlign().valueOrOne(), llvm::Align(16)));
    variable.setExternallyInitialized(true);
  }
}

bool is_device_function(const llvm::Function& function) { return !function.isDeclaration() && !is_kernel(function); }

/// A kernel may write to a struct that it was given. Once it works on a copy, what is left of the argument is constant,
/// and the optimiser drops a copy that is only read. A `__grid_constant__` struct is constant as it is.
void copy_struct_arguments(llvm::Function& kernel) {
  llvm::IRBuilder<> builder(&kernel.getEntryBlock(), kernel.getEntryBlock().begin());
  for (llvm::Argument& argument : kernel.args()) {
    if (!argument.hasByValAttr()) continue;
    argument.addAttr(llvm::Attribute::NoAlias);
    argument.addAttr(llvm::Attribute::ReadOnly);
    if (argument.getAttributes().hasAttribute("nvvm.grid_constant")) continue;
    llvm::AllocaInst* copy = builder.CreateAlloca(argument.getParamByValType());
    copy->setAlignment(argument.getParamAlign().valueOrOne());
    argument.replaceAllUsesWith(copy);
    builder.CreateMemCpy(copy, copy->getAlign(), &argument, copy->getAlign(),
                         argument.getPassPointeeByValueCopySize(kernel.getDataLayout()));
  }
}

/// nvcc and unoptimised code load a float4 whole, however they go on to use it. Splitting locals would lose that.
/// Only its words go on from there, so that LLVM does not move the load to where two of them meet.
void keep_vector_copies(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(&instruction);
    const auto* length = copy != nullptr ? llvm::dyn_cast<llvm::ConstantInt>(copy->getLength()) : nullptr;
    if (length == nullptr || !llvm::is_contained({4U, 8U, 16U}, length->getZExtValue()) ||
        copy->getSourceAlign().valueOrOne() < length->getZExtValue() ||
        llvm::isa<llvm::AllocaInst, llvm::Argument>(llvm::getUnderlyingObject(copy->getSource()))) {
      continue;
    }
    llvm::IRBuilder<> builder(copy);
    const std::uint64_t bytes = length->getZExtValue();
    // A struct of 8 bytes may be only a pointer, which must stay in one piece to be followed.
    const std::uint64_t parts = bytes == 16 ? 4 : 1;
    llvm::Type* part = builder.getIntNTy(8 * bytes / parts);
    // SROA would split a load of an integer that is only stored, so even one part is loaded as a vector.
    llvm::Type* vector = parts > 1 ? llvm::FixedVectorType::get(part, parts)
                                   : llvm::FixedVectorType::get(builder.getIntNTy(4 * bytes), 2);
    llvm::Value* whole = builder.CreateAlignedLoad(vector, copy->getRawSource(), copy->getSourceAlign());
    for (std::uint64_t i = 0; i < parts; ++i) {
      builder.CreateAlignedStore(
          parts > 1 ? builder.CreateExtractElement(whole, i) : builder.CreateBitCast(whole, part),
          builder.CreateConstInBoundsGEP1_64(part, copy->getRawDest(), i),
          llvm::commonAlignment(copy->getDestAlign().valueOrOne(), 4 * i));
    }
    copy->eraseFromParent();
  }
}

/// nvcc reads a constant table of zeros like any other, where LLVM would see that the index does not matter. For as
/// long as this lasts, LLVM does not know what such a table holds.
class HiddenZeroTables {
 public:
  explicit HiddenZeroTables(llvm::Module& module) {
    for (llvm::GlobalVariable& table : module.globals()) {
      if (table.getAddressSpace() != kConstantAddressSpace || !table.getValueType()->isArrayTy() ||
          !table.hasDefinitiveInitializer() || !table.getInitializer()->isNullValue())
        continue;
      table.setExternallyInitialized(true);
      tables_.emplace_back(&table);
    }
  }
  HiddenZeroTables(const HiddenZeroTables&) = delete;
  HiddenZeroTables& operator=(const HiddenZeroTables&) = delete;
  ~HiddenZeroTables() {
    for (llvm::Value* table : tables_) {
      if (table != nullptr) llvm::cast<llvm::GlobalVariable>(table)->setExternallyInitialized(false);
    }
  }

 private:
  std::vector<llvm::WeakVH> tables_;
};

void force_inlining(llvm::Module& module) {
  for (llvm::Function& function : llvm::make_filter_range(module, is_device_function)) {
    function.removeFnAttr(llvm::Attribute::OptimizeNone);
    function.removeFnAttr(llvm::Attribute::NoInline);
    function.addFnAttr(llvm::Attribute::AlwaysInline);
  }
}

}  // namespace

bool is_kernel(const llvm::Function& function) { return !function.isDeclaration() && function.hasKernelCallingConv(); }

bool has_calls_to_inline(const llvm::Module& module) { return llvm::any_of(module, is_device_function); }

std::unique_ptr<llvm::TargetMachine> create_target_machine(const llvm::Module& module, const Architecture& target) {
  if (target.vendor == Vendor::amd) {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
  } else {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
  }
  std::string error;
  const llvm::Target* backend = llvm::TargetRegistry::lookupTarget(module.getTargetTriple(), error);
  if (backend == nullptr) throw std::logic_error(error);
  return std::unique_ptr<llvm::TargetMachine>(backend->createTargetMachine(
      module.getTargetTriple(), llvm_processor(target), target.vendor == Vendor::amd ? "" : "+ptx90", {},
      llvm::Reloc::PIC_, std::nullopt, llvm::CodeGenOptLevel::Aggressive));
}

void inline_helpers_as_nvcc(llvm::Module& module, llvm::TargetMachine& machine) {
  const HiddenZeroTables hidden(module);
  for (llvm::Function& function : module) keep_vector_copies(function);
  inline_branch_free_helpers(module, machine);
  run_passes(module, nullptr, "globaldce");
}

void inline_and_promote(llvm::Module& module, llvm::TargetMachine& machine) {
  for (llvm::Function& function : module) keep_vector_copies(function);
  force_inlining(module);
  const char* pipeline = "always-inline,function(sroa<preserve-cfg>)";
  run_passes(module, &machine, pipeline);
  // A function that is passed as an argument, as CuTe does with its atoms, has only now become a direct callee.
  if (has_calls_to_inline(module)) run_passes(module, &machine, pipeline);
}

void optimise(llvm::Module& module, llvm::TargetMachine& machine, unsigned level) {
  for (llvm::Function& function : module) {
    if (is_kernel(function)) copy_struct_arguments(function);
  }
  if (module.getTargetTriple().isNVPTX()) declare_arrays_as_nvcc(module);
  if (level == 0) {
    inline_and_promote(module, machine);
    run_passes(module, &machine, "function(instsimplify,sroa<preserve-cfg>)");
    return;
  }
  std::list<ScopedOption> like_nvcc;
  std::optional<HiddenZeroTables> hidden;
  if (module.getTargetTriple().isNVPTX()) {
    hidden.emplace(module);
    for (const auto& [name, value] : kOptionsLikeNvcc) like_nvcc.emplace_back(name, value);
    for (llvm::Function& function : module) keep_vector_copies(function);
  }

  const std::string pipeline = fmt::format("default<O{}>", level);
  run_passes(module, &machine, pipeline);
  if (!has_calls_to_inline(module)) return;
  force_inlining(module);
  run_passes(module, &machine, pipeline);
}

void run_passes(llvm::Module& module, llvm::TargetMachine* machine, llvm::StringRef pipeline) {
  DebugLocKeeper lines;
  llvm::PassInstrumentationCallbacks callbacks;
  lines.watch(callbacks);
  VectorisedSources vectorised;
  vectorised.watch(callbacks);
  llvm::LoopAnalysisManager loop_analyses;
  llvm::FunctionAnalysisManager function_analyses;
  llvm::CGSCCAnalysisManager call_graph_analyses;
  llvm::ModuleAnalysisManager module_analyses;
  llvm::PipelineTuningOptions tuning;
  tuning.SLPVectorization = tuning.LoopVectorization = module.getTargetTriple().isAMDGCN();
  llvm::PassBuilder builder(machine, tuning, std::nullopt, &callbacks);
  if (module.getTargetTriple().isNVPTX()) {
    builder.registerVectorizerStartEPCallback(
        [](llvm::FunctionPassManager& passes, llvm::OptimizationLevel) { passes.addPass(NvccUnrollingPass()); });
  }
  builder.registerModuleAnalyses(module_analyses);
  builder.registerCGSCCAnalyses(call_graph_analyses);
  builder.registerFunctionAnalyses(function_analyses);
  builder.registerLoopAnalyses(loop_analyses);
  builder.crossRegisterProxies(loop_analyses, function_analyses, call_graph_analyses, module_analyses);

  llvm::ModulePassManager passes;
  if (llvm::Error error = builder.parsePassPipeline(passes, pipeline))
    throw std::logic_error(llvm::toString(std::move(error)));
  passes.run(module, module_analyses);
}

}  // namespace lds
