#pragma once

#include <llvm/IR/DebugLoc.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/IR/ValueMap.h>

#include <cstdint>

namespace lds {

/// LLVM drops the source line of an access that it hoists. Called between passes, this gives the line back.
class DebugLocKeeper {
 public:
  void watch(llvm::PassInstrumentationCallbacks& callbacks);
  void visit(const llvm::Function& function);

 private:
  struct IgnoreReplacement : llvm::ValueMapConfig<const llvm::Value*> {
    enum : std::uint8_t { FollowRAUW = 0 };
  };

  void visit(const llvm::BasicBlock& block);

  llvm::ValueMap<const llvm::Value*, llvm::DebugLoc, IgnoreReplacement> lines_;
};

}  // namespace lds
