#pragma once

#include <llvm/IR/Module.h>

#include <string>

namespace lds {

/// Gives equal digests to equal modules, with their debug locations, and different ones to others.
///
/// That is a hash of their bitcode, but for the tables of the context. Those list every kind of metadata, every scope
/// of an atomic and every operand bundle that the context has met, so they grow when another module is lowered. They
/// are taken once instead, at the start.
class ModuleDigester {
 public:
  /// The modules may use only what the context knows by now.
  explicit ModuleDigester(const llvm::LLVMContext& context);

  std::string digest_of(const llvm::Module& module) const;

 private:
  std::string tables_;
};

}  // namespace lds
