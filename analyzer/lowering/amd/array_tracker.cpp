#include "analyzer/lowering/amd/array_tracker.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "analyzer/lowering/optimise/vectorised_sources.h"

namespace lds {
namespace {

/// LLVM's own discriminators, which count the copies that unrolling makes, stay below this.
constexpr unsigned kFirstTag = 1U << 24;

llvm::SetVector<llvm::Function*> functions_using(llvm::Constant& value) {
  llvm::SetVector<llvm::Function*> functions;
  for (llvm::User* user : value.users()) {
    if (auto* instruction = llvm::dyn_cast<llvm::Instruction>(user)) functions.insert(instruction->getFunction());
    if (auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(user))
      functions.insert_range(functions_using(*expression));
  }
  return functions;
}

}  // namespace

ArrayTracker::Accessed ArrayTracker::accessed_by(const llvm::Instruction& access) {
  Accessed accessed;
  for (const llvm::Use& operand : access.operands()) {
    const bool is_stored_value = llvm::isa<llvm::StoreInst>(access) && operand.getOperandNo() == 0;
    if (!operand->getType()->isPointerTy() || is_stored_value) continue;
    const bool is_copied_from = llvm::isa<llvm::MemTransferInst>(access) && operand.getOperandNo() == 1;
    llvm::append_range(access.mayWriteToMemory() && !is_copied_from ? accessed.written : accessed.read,
                       arrays_behind(*operand));
  }
  return accessed;
}

void ArrayTracker::tag_accesses(llvm::Module& module) {
  std::map<Accessed, unsigned> tags;
  for (llvm::Function& function : module) {
    for (llvm::Instruction& access : llvm::instructions(function)) {
      if (!access.mayReadOrWriteMemory()) continue;
      const Accessed accessed = accessed_by(access);
      Sources sources = accessed != Accessed() ? sources_of(access) : Sources();
      if (sources.empty() || llvm::is_contained(sources, nullptr)) continue;
      const auto [entry, is_new] = tags.try_emplace(accessed, kFirstTag + by_tag_.size());
      if (is_new) by_tag_.push_back(accessed);
      for (const llvm::DILocation*& source : sources) source = source->cloneWithDiscriminator(entry->second);
      set_sources(access, sources);
    }
  }
}

void ArrayTracker::restore_arrays(MemoryInstruction& instruction) const {
  const llvm::DILocation* source = instruction.sources.front();
  if (source == nullptr || source->getDiscriminator() < kFirstTag) return;
  const Accessed& accessed = by_tag_.at(source->getDiscriminator() - kFirstTag);
  // LLVM takes a volatile load for one that may write, and an atomic that becomes a loop starts with a load.
  const bool is_copy = !accessed.read.empty() && !accessed.written.empty();
  const bool reads = is_copy ? instruction.shape.kind() == AccessKind::load : accessed.written.empty();
  if (instruction.space != Space::global) instruction.arrays = reads ? accessed.read : accessed.written;
}

void ArrayTracker::place_markers(llvm::Module& module) {
  for (llvm::GlobalVariable& array : module.globals()) {
    if (array.getAddressSpace() != kSharedAddressSpace) continue;
    for (llvm::Function* function : functions_using(array)) {
      llvm::IRBuilder<> builder(&*function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      llvm::CallInst* marker =
          builder.CreateCall(llvm::Intrinsic::getOrInsertDeclaration(&module, llvm::Intrinsic::donothing), {},
                             {llvm::OperandBundleDef("lds.array", &array)});
      markers_.emplace_back(marker, SharedObject{id_of(array), 0, bytes_of(array)});
    }
  }
}

void ArrayTracker::read_markers() {
  for (auto [marker, member] : std::exchange(markers_, {})) {
    const llvm::Value* address = marker->getOperandBundleAt(0).Inputs.front();
    const llvm::Value* pack = llvm::GetPointerBaseWithConstantOffset(address, member.start, marker->getDataLayout());
    marker->eraseFromParent();
    if (!llvm::isa<llvm::GlobalVariable>(pack)) continue;
    std::vector<SharedObject>& members = packed_[pack->getName().str()];
    if (std::ranges::find(members, member.start, &SharedObject::start) == members.end()) members.push_back(member);
  }
}

}  // namespace lds
