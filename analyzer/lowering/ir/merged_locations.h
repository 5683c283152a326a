#pragma once

// LLVM makes one instruction of the like instructions of two branches. In
//
//     if (y & 1) v = a[y][x];    // line 7
//     else       v = b[x][y];    // line 8
//
// it leaves one load, whose address is chosen by the branch, and which can bear only one debug location. To blame the
// right line, we need both. Metadata of our own would be dropped by most passes, so both are packed into the one
// location, which every pass takes along. A location is a chain of frames, from the access out through the calls that
// it was inlined at. The packed chain has those of all the branches, between frames that serve as brackets:
//
//     BEGIN, 7:18, NEXT, 8:18, END
//
// Inlining adds frames at the ends of a chain and leaves the rest alone. So whatever stands outside the brackets
// belongs to every branch, and `branches_of` gives each its whole chain.

#include <llvm/IR/DebugInfoMetadata.h>

#include <tuple>
#include <vector>

namespace lds {

/// A location that stands for everything that `a` and `b` stand for. Either may be null.
llvm::DILocation* merge_locations(llvm::DILocation* a, llvm::DILocation* b);

/// The plain locations that a location stands for, in the order of the source. For one that is plain already, or null,
/// that is just itself.
std::vector<const llvm::DILocation*> branches_of(const llvm::DILocation* location);

/// The line, column and file of each frame. Unlike a location itself, it is the same in every copy of a module.
using LocationKey = std::vector<std::tuple<unsigned, unsigned, llvm::StringRef>>;
LocationKey key_of(const llvm::DILocation* location);

}  // namespace lds
