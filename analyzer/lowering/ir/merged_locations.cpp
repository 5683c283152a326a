#include "analyzer/lowering/ir/merged_locations.h"

#include <llvm/ADT/STLExtras.h>

#include <limits>
#include <map>

namespace lds {
namespace {

using llvm::DILocation;
using Chains = std::vector<DILocation*>;

/// No source has this line, as #line allows only 31 bits. A bracket has it, with its kind as the column.
constexpr unsigned kBracketLine = std::numeric_limits<unsigned>::max();
enum Bracket : std::uint8_t { none, begin, next, end };

/// It keeps the work in bounds where thousands of like instructions are merged, as in a generated switch.
constexpr std::size_t kMostBranches = 256;

Bracket bracket_of(const DILocation* frame) {
  return frame->getLine() == kBracketLine ? static_cast<Bracket>(frame->getColumn()) : none;
}

/// From the outermost call to the access, which is the order in which a chain is built.
Chains frames_inwards(DILocation* location) {
  Chains frames;
  for (; location != nullptr; location = location->getInlinedAt()) frames.push_back(location);
  std::ranges::reverse(frames);
  return frames;
}

DILocation* inlined_at(const DILocation* frame, DILocation* caller) {
  return DILocation::get(frame->getContext(), frame->getLine(), frame->getColumn(), frame->getScope(), caller);
}

Chains unpack(DILocation* location) {
  const Chains frames = frames_inwards(location);
  if (llvm::none_of(frames, bracket_of)) return {location};
  Chains chains = {nullptr};
  Chains callers;   // What the branches of the open brackets were inlined at.
  Chains finished;  // The chains of those of its branches that have been read.
  for (const DILocation* frame : frames) {
    const Bracket bracket = bracket_of(frame);
    if (bracket == none) {
      for (DILocation*& chain : chains) chain = inlined_at(frame, chain);
    } else if (bracket == end) {
      callers = chains;
    } else {
      finished.insert(finished.begin(), chains.begin(), chains.end());
      chains = bracket == next ? callers : std::exchange(finished, {});
      chains.resize(std::min(chains.size(), kMostBranches));
    }
  }
  return chains;
}

DILocation* pack(const Chains& branches) {
  const auto bracket = [](Bracket kind, llvm::DILocalScope* scope, DILocation* caller) {
    return DILocation::get(scope->getContext(), kBracketLine, kind, scope, caller);
  };
  // LLVM requires that the outermost frame is in the function that has the instruction.
  DILocation* chain = bracket(end, branches.front()->getInlinedAtScope(), nullptr);
  for (DILocation* branch : llvm::reverse(branches)) {
    for (const DILocation* frame : frames_inwards(branch)) chain = inlined_at(frame, chain);
    chain = bracket(branch == branches.front() ? begin : next, branch->getScope(), chain);
  }
  return chain;
}

}  // namespace

DILocation* merge_locations(DILocation* a, DILocation* b) {
  if (a == nullptr || a->getLine() == 0 || a == b) return b != nullptr ? b : a;
  if (b == nullptr || b->getLine() == 0) return a;
  std::map<LocationKey, DILocation*> distinct;
  for (DILocation* side : {a, b}) {
    for (DILocation* branch : unpack(side)) distinct.try_emplace(key_of(branch), branch);
  }
  const auto in_order = llvm::make_second_range(distinct);
  Chains branches(in_order.begin(), in_order.end());
  branches.resize(std::min(branches.size(), kMostBranches));
  return branches.size() == 1 ? branches.front() : pack(branches);
}

std::vector<const DILocation*> branches_of(const DILocation* location) {
  // Metadata cannot be changed, whatever its signatures say.
  const Chains branches = unpack(const_cast<DILocation*>(location));
  return {branches.begin(), branches.end()};
}

LocationKey key_of(const DILocation* location) {
  LocationKey key;
  for (; location != nullptr; location = location->getInlinedAt())
    key.emplace_back(location->getLine(), location->getColumn(), location->getFilename());
  return key;
}

}  // namespace lds
