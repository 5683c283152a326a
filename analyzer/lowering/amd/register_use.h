#pragma once

#include <llvm/ADT/StringRef.h>

#include <map>
#include <string>

#include "model/hardware/gpu.h"

namespace llvm {
class Module;
class TargetMachine;
}  // namespace llvm

namespace lds {

/// By the symbol of each kernel.
using RegisterUses = std::map<std::string, RegisterUse>;

/// Reads the metadata at the end of a listing of AMD's assembly.
RegisterUses read_amd_register_uses(llvm::StringRef assembly);

/// Runs the whole of LLVM's AMDGPU back end on an optimised module, which spoils that.
RegisterUses allocate_amd_registers(llvm::Module& module, llvm::TargetMachine& machine);

}  // namespace lds
