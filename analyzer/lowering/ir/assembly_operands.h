#pragma once

#include <llvm/IR/InstrTypes.h>

#include <string>
#include <vector>

namespace lds {

std::vector<llvm::CallBase*> inline_assembly_in(llvm::Function& function);

/// What each "$N" of an inline assembly call holds on entry. Null for one that is only an output.
std::vector<llvm::Value*> assembly_inputs(const llvm::CallBase& assembly);

/// The assembly's text without its comments, with each constant input in its place and each other operand as "$N".
std::string assembly_text(const llvm::CallBase& assembly);

}  // namespace lds
