#include "analyzer/lowering/optimise/kernel_copy.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/IPO/Internalize.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "analyzer/lowering/ir/lowered_kernel.h"
#include "analyzer/lowering/optimise/optimiser.h"

namespace lds {
namespace {

using Constants = llvm::SetVector<const llvm::Constant*>;

/// Adds all the functions, variables and constants that those refer to, directly or not.
void add_reachable(Constants& found) {
  const auto add_operands = [&](const llvm::User& user) {
    for (const llvm::Value* operand : user.operand_values()) {
      if (llvm::isa_and_present<llvm::Constant>(operand) && !llvm::isa<llvm::ConstantData>(operand))
        found.insert(llvm::cast<llvm::Constant>(operand));
    }
  };
  for (std::size_t i = 0; i < found.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows meanwhile
    add_operands(*found[i]);
    if (const auto* function = llvm::dyn_cast<llvm::Function>(found[i]))
      llvm::for_each(llvm::instructions(function), add_operands);
  }
}

}  // namespace

std::unique_ptr<llvm::Module> copy_kernels(const llvm::Module& source, std::span<const std::string> kernels) {
  Constants needed;
  for (const std::string& kernel : kernels) needed.insert(source.getFunction(kernel));
  needed.insert_range(llvm::make_pointer_range(source.globals()));
  needed.insert_range(llvm::make_pointer_range(source.aliases()));
  add_reachable(needed);
  llvm::ValueToValueMapTy copies;
  std::unique_ptr<llvm::Module> module =
      llvm::CloneModule(source, copies, [&](const llvm::GlobalValue* global) { return needed.contains(global); });
  llvm::internalizeModule(*module, [&](const llvm::GlobalValue& global) {
    // The host may write to a variable, unless it is in shared memory.
    if (!llvm::isa<llvm::Function>(global)) return global.getAddressSpace() != kSharedAddressSpace;
    return llvm::is_contained(kernels, global.getName());
  });
  run_passes(*module, nullptr, "globaldce");
  return module;
}

std::vector<const llvm::Function*> functions_reached_from(const llvm::Function& function) {
  Constants reached;
  reached.insert(&function);
  add_reachable(reached);
  std::vector<const llvm::Function*> functions;
  for (const llvm::Constant* each : reached) {
    if (const auto* callee = llvm::dyn_cast<llvm::Function>(each)) functions.push_back(callee);
  }
  return functions;
}

}  // namespace lds
