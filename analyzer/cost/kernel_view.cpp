#include "analyzer/cost/kernel_view.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include "analyzer/cost/attribution.h"
#include "analyzer/evaluate/evaluation_memo.h"
#include "analyzer/lowering/ir/merged_locations.h"
#include "analyzer/lowering/ir/primitives.h"
#include "analyzer/lowering/ir/shared_memory.h"
#include "support/text.h"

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

KernelView KernelView::through(const Attribution& attribution) const {
  KernelView view(source_map_, kernel_, attribution.kernel(), target_, thresholds_, memo_);
  view.attribution_ = &attribution;
  view.sources_ = sources_;
  return view;
}

AttributedProfile KernelView::evaluate(const EvaluationRequest& request) const {
  AttributedProfile profile{memo_ != nullptr ? memo_->evaluate(lowered_, request) : lds::evaluate(lowered_, request)};
  if (attribution_ != nullptr) profile.served_together = attribution_->apply(request, profile);
  return profile;
}

std::vector<ArrayId> KernelView::arrays_of(const MemoryInstruction& instruction) const {
  if (!instruction.arrays.empty() || !instruction.other_branches.empty()) return instruction.arrays;
  const ArrayId& named = source_of(instruction).array_id;
  return named ? std::vector{named} : std::vector<ArrayId>();
}

std::set<Location> KernelView::other_locations_of(const MemoryInstruction& instruction) const {
  std::set<Location> locations;
  const auto add = [&](const Sources& sources) {
    for (const llvm::DILocation* source : sources)
      locations.insert(source_at(source, instruction.shape.kind() != AccessKind::load, instruction.array()).location);
  };
  add(instruction.sources);
  llvm::for_each(instruction.other_branches, add);
  locations.erase(source_of(instruction).location);
  return locations;
}

const SourceAccess& KernelView::source_of(const MemoryInstruction& instruction, std::size_t index) const {
  return source_at(instruction.sources.at(index), instruction.shape.kind() != AccessKind::load, instruction.array());
}

const SourceAccess& KernelView::source_of(const llvm::Instruction* instruction) const {
  return source_at(instruction != nullptr ? lds::source_of(*instruction) : nullptr, false, {});
}

const SourceAccess& KernelView::source_at(const llvm::DILocation* location, bool writes, const ArrayId& array) const {
  const auto [entry, is_new] = sources_.try_emplace({location, writes, array});
  if (is_new)
    entry->second = source_map_.access_at(
        kernel_, {frames_of(branches_of(location).front()), writes, array, source_name_of(array.symbol)});
  return entry->second;
}

std::string KernelView::describe(const Cause& cause) const {
  if (cause.kind >= Cause::Kind::data) {
    const Location place = source_of(cause.where).written_at();
    const std::string line =
        cause.where != nullptr && place.line != 0 ? " at " + cite(place, kernel_.location.file) : "";
    if (cause.kind == Cause::Kind::data) return "the data read" + line;
    const llvm::StringRef name = cause.where != nullptr ? name_of_unknown(*cause.where) : "";
    return name.empty() ? "an operation" + line + " that lds-lint cannot follow"
                        : name.str() + line + ", which lds-lint cannot follow";
  }
  if (cause.kind == Cause::Kind::cluster) return "the shape of the cluster";
  constexpr std::size_t kMostNames = 6;
  std::vector<std::string> names;
  for (const unsigned index : EachLane(cause.parameters)) {
    const Parameter& parameter = kernel_.parameters.at(index);
    names.push_back(parameter.goes_by_position() ? "argument " + parameter.name : "'" + parameter.name + "'");
  }
  if (!names.empty()) return list_in_words(names, kMostNames);
  return cause.kind == Cause::Kind::argument ? "an argument" : "the grid";
}

}  // namespace lds
