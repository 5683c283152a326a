#pragma once

#include <llvm/IR/PassInstrumentation.h>

#include <vector>

#include "analyzer/lowering/ir/access_splitter.h"

namespace lds {

/// LLVM's SLP vectoriser makes one access of several and keeps one line. This notes the others on the new access.
class VectorisedSources {
 public:
  void watch(llvm::PassInstrumentationCallbacks& callbacks);

 private:
  void note_scalars(llvm::Function& function);
  void annotate_vectors(llvm::Function& function) const;

  /// Their instructions may be gone by the time that they are used.
  std::vector<std::pair<const llvm::BasicBlock*, std::vector<Piece>>> before_;
};

/// The source accesses that `access` stands for: at least one.
std::vector<const llvm::DILocation*> sources_of(const llvm::Instruction& access);

/// Replaces what sources_of gives.
void set_sources(llvm::Instruction& access, const Sources& sources);

}  // namespace lds
