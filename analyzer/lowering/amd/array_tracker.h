#pragma once

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <vector>

#include "analyzer/lowering/ir/shared_memory.h"

namespace lds {

/// The AMD back end packs a kernel's arrays into one nameless struct. This keeps their identities through that: where
/// each array ends up, and which arrays each access is to.
class ArrayTracker {
 public:
  /// Before the back end runs. Each access gets a number for its arrays, as the discriminator of its debug location,
  /// since that is the one thing that every pass and every copy of the module takes along.
  void tag_accesses(llvm::Module& module);

  /// Sets the arrays of an instruction that has come of such accesses.
  void restore_arrays(MemoryInstruction& instruction) const;

  /// Just before the packing. Each function gets a call that does nothing but name each of the arrays that it uses.
  void place_markers(llvm::Module& module);

  /// Just after it, when those calls name the arrays' places in the struct. They are taken away again.
  void read_markers();

  const PackedArrays& packed() const { return packed_; }

 private:
  /// A copy reads one array and writes another.
  struct Accessed {
    std::vector<ArrayId> read;
    std::vector<ArrayId> written;

    auto operator<=>(const Accessed&) const = default;
  };

  static Accessed accessed_by(const llvm::Instruction& access);

  std::vector<Accessed> by_tag_;
  std::vector<std::pair<llvm::CallInst*, SharedObject>> markers_;
  PackedArrays packed_;
};

}  // namespace lds
