#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstrTypes.h>

namespace lds {

/// The registers of one piece of inline PTX, as integers in the IR.
class PtxRegisters {
 public:
  PtxRegisters(llvm::IRBuilderBase& builder, llvm::CallBase& assembly);

  /// A register, a number or a special register. With `bits` of 0, in its own width.
  llvm::Value* read(llvm::StringRef operand, unsigned bits = 0);
  void write(llvm::StringRef name, llvm::Value* value) { values_[name] = value; }
  bool is_written(llvm::StringRef name) const { return values_.contains(name); }

  /// "[a + 8]" as a pointer.
  llvm::Value* address(llvm::StringRef operand, unsigned address_space);

  /// A value that nothing is known of.
  llvm::Value* opaque(unsigned bits);

  /// What stands for the assembly's own result, or null if it has none.
  llvm::Value* result();

 private:
  llvm::Value* shared_pointer(llvm::Value* address);
  llvm::Value* special(llvm::StringRef name);
  llvm::Value* from_integer(llvm::Value* value, llvm::Type* type);

  llvm::IRBuilderBase& builder_;
  llvm::Type* result_type_;
  llvm::StringMap<llvm::Value*> values_;
};

}  // namespace lds
