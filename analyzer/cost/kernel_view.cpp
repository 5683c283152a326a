#include "analyzer/cost/kernel_view.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include "analyzer/lowering/ir/shared_memory.h"

namespace lds {
namespace {

std::vector<CallFrame> frames_of(const llvm::DILocation* location) {
  std::vector<CallFrame> frames;
  for (; location != nullptr; location = location->getInlinedAt()) {
    const llvm::DISubprogram* function = location->getScope()->getSubprogram();
    const llvm::StringRef symbol =
        function->getLinkageName().empty() ? function->getName() : function->getLinkageName();
    frames.push_back({symbol.str(), {location->getFilename().str(), location->getLine(), location->getColumn()}});
  }
  return frames;
}

}  // namespace

const SourceAccess& KernelView::source_of(const MemoryInstruction& instruction, std::size_t index) const {
  return source_at(instruction.sources.at(index), instruction.shape.kind() != AccessKind::load, instruction.array);
}

const SourceAccess& KernelView::source_of(const llvm::Instruction* instruction) const {
  return source_at(instruction != nullptr ? lds::source_of(*instruction) : nullptr, false, "");
}

const SourceAccess& KernelView::source_at(const llvm::DILocation* location, bool writes,
                                          const std::string& array) const {
  const auto [entry, is_new] = sources_.try_emplace({location, writes, array});
  if (is_new) entry->second = source_map_.access_at(kernel_, {frames_of(location), writes, array});
  return entry->second;
}

std::string KernelView::describe(const Cause& cause) const {
  if (cause.kind >= Cause::Kind::data) {
    const std::string line =
        cause.where != nullptr ? fmt::format(" at line {}", source_of(cause.where).location.line) : "";
    return cause.kind == Cause::Kind::data ? "the data read" + line
                                           : "an operation" + line + " that lds-lint cannot follow";
  }
  std::vector<std::string> names;
  for (const unsigned index : EachLane(cause.parameters))
    names.push_back("'" + kernel_.parameters.at(index).name + "'");
  if (!names.empty()) return fmt::format("{}", fmt::join(names, " and "));
  return cause.kind == Cause::Kind::argument ? "an argument" : "the grid";
}

}  // namespace lds
