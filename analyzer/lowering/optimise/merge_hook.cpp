// Every pass that makes one instruction of two asks DILocation::getMergedLocation for its location, and that keeps at
// most one of them. LLVM has no callback for this, so the linker puts this function in its place: see CMakeLists.txt.

#include "analyzer/lowering/ir/merged_locations.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" llvm::DILocation* __wrap__ZN4llvm10DILocation17getMergedLocationEPS0_S1_(llvm::DILocation* a,
                                                                                    llvm::DILocation* b) {
  return lds::merge_locations(a, b);
}
