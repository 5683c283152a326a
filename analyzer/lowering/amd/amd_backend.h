#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "analyzer/lowering/amd/array_tracker.h"

namespace lds {

/// An IR access that a machine instruction serves, from `offset` bytes past its pointer on.
struct ServedAccess {
  llvm::Instruction* access = nullptr;
  std::int64_t offset = 0;
  std::vector<const llvm::DILocation*> merged;  ///< The accesses that the back end had made into this one.

  bool operator==(const ServedAccess&) const = default;
};

struct DsInstruction {
  std::string opcode;                ///< LLVM's name, such as DS_READ2_B32_gfx9.
  std::vector<ServedAccess> served;  ///< Empty if it touches no memory, or if its origin was lost.
  const llvm::DILocation* location = nullptr;
};

struct SelectedInstructions {
  /// The IR after the back end's own changes to accesses and layout, and before it rewrites the control flow.
  std::unique_ptr<llvm::Module> module;
  std::map<std::string, std::vector<DsInstruction>> by_kernel;
  ArrayTracker arrays;
};

/// The vendor's math library is not linked in, and the back end has no instruction for some of its functions. This puts
/// an operation that it does have in place of each.
void hide_library_math(llvm::Function& function);

/// Runs LLVM's AMDGPU back end on `module` until it has chosen its LDS instructions. That spoils `module`.
SelectedInstructions select_amd_instructions(llvm::Module& module, llvm::TargetMachine& machine);

}  // namespace lds
