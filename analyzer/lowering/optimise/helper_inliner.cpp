#include "analyzer/lowering/optimise/helper_inliner.h"

#include <llvm/Analysis/InlineCost.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Scalar/InstSimplifyPass.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "analyzer/lowering/ir/lowered_kernel.h"

namespace lds {
namespace {

/// LLVM inlines about twice as many instructions for NVPTX without being asked to.
constexpr std::size_t kMostInstructions = 250;

bool is_in_shared_array(const llvm::Value* value) {
  if (!llvm::isa<llvm::GlobalVariable, llvm::ConstantExpr>(value)) return false;
  if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(value))
    return variable->getAddressSpace() == kSharedAddressSpace;
  return llvm::any_of(llvm::cast<llvm::User>(value)->operand_values(), is_in_shared_array);
}

/// Folding could drop such a mention, and LoweredKernel::arrays_as_written must still find it.
bool mentions_shared_array(const llvm::Instruction& instruction) {
  return llvm::any_of(instruction.operand_values(), is_in_shared_array);
}

bool is_branch_free_helper(const llvm::Function& function) {
  return function.size() == 1 && !function.hasKernelCallingConv() &&
         !function.hasFnAttribute(llvm::Attribute::NoInline) &&
         llvm::isa<llvm::ReturnInst>(function.front().getTerminator()) &&
         llvm::none_of(function.front(), mentions_shared_array);
}

/// conditional_accesses.h has yet to find the operands of `c ? a[i] : b[j]` as Clang has left them.
bool touches_conditional(const llvm::CallInst& call) {
  return llvm::any_of(call.operand_values(), llvm::IsaPred<llvm::PHINode>) ||
         llvm::any_of(call.users(), llvm::IsaPred<llvm::PHINode>);
}

class HelperInliner {
 public:
  explicit HelperInliner(llvm::TargetMachine& machine) : builder_(&machine) {
    builder_.registerFunctionAnalyses(analyses_);
  }

  /// Works on its callees first. Returns whether it is to be inlined itself.
  bool visit(llvm::Function& function) {
    if (const auto [known, is_new] = should_inline_.try_emplace(&function, false); !is_new) return known->second;
    for (llvm::CallInst* call : calls_to_inline(function)) {
      llvm::InlineFunctionInfo ignored;
      llvm::InlineFunction(*call, ignored, /*MergeAttributes=*/true);
    }
    if (!is_branch_free_helper(function)) return false;
    analyses_.invalidate(function, llvm::SROAPass(llvm::SROAOptions::PreserveCFG).run(function, analyses_));
    llvm::InstSimplifyPass().run(function, analyses_);
    analyses_.clear();
    return should_inline_[&function] = (function.hasFnAttribute(llvm::Attribute::AlwaysInline) ||
                                        function.front().size() <= kMostInstructions) &&
                                       llvm::isInlineViable(function).isSuccess();
  }

 private:
  std::vector<llvm::CallInst*> calls_to_inline(llvm::Function& function) {
    std::vector<llvm::CallInst*> calls;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
      if (callee != nullptr && visit(*callee) && !call->isNoInline() && !touches_conditional(*call) &&
          !mentions_shared_array(*call))
        calls.push_back(call);
    }
    return calls;
  }

  llvm::PassBuilder builder_;
  llvm::FunctionAnalysisManager analyses_;
  llvm::DenseMap<const llvm::Function*, bool> should_inline_;
};

}  // namespace

void inline_branch_free_helpers(llvm::Module& module, llvm::TargetMachine& machine) {
  HelperInliner inliner(machine);
  for (llvm::Function& function : module) inliner.visit(function);
}

}  // namespace lds
