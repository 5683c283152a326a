#include "analyzer/lowering/ir/access_splitter.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

#include <bit>

#include "analyzer/lowering/ir/shared_memory.h"

namespace lds {
namespace {

constexpr std::uint64_t kLongestUnrolledCopy = 512;

/// ptxas merges across what it knows to leave shared memory alone. An exact division hides a branch.
bool stops_ptxas(const llvm::Instruction& instruction) {
  if (instruction.getOpcode() == llvm::Instruction::FDiv) return !instruction.hasAllowReciprocal();
  if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction))
    return space_of(*instruction.getOperand(0)) != Space::global;
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  const llvm::StringRef name = call != nullptr ? call->getCalledFunction()->getName() : "";
  return !name.starts_with("llvm.nvvm.shfl") && !name.starts_with("llvm.nvvm.vote");
}

class Splitter {
 public:
  explicit Splitter(llvm::ScalarEvolution& evolution) : evolution_(evolution) {}

  std::vector<Piece> split(llvm::BasicBlock& block) {
    for (llvm::Instruction& instruction : block) {
      const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
      if (is_plain_transfer(instruction)) {
        add_transfers_of(instruction);
      } else if (instruction.mayWriteToMemory() ? intrinsic == nullptr || !intrinsic->isAssumeLikeIntrinsic()
                                                : instruction.getOpcode() == llvm::Instruction::FDiv) {
        pieces_.push_back({.stops_ptxas = stops_ptxas(instruction)});
      }
    }
    return std::move(pieces_);
  }

 private:
  void add_transfers_of(llvm::Instruction& instruction) {
    if (auto* fill = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) {
      const std::int64_t bytes = llvm::cast<llvm::ConstantInt>(fill->getLength())->getSExtValue();
      if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(fill))
        add(instruction, copy->getRawSource(), bytes, copy->getSourceAlign().valueOrOne(), false);
      add(instruction, fill->getRawDest(), bytes, fill->getDestAlign().valueOrOne(), true);
    } else {
      const auto bytes = instruction.getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(&instruction));
      add(instruction, llvm::getLoadStorePointerOperand(&instruction), static_cast<std::int64_t>(bytes),
          llvm::getLoadStoreAlignment(&instruction), llvm::isa<llvm::StoreInst>(instruction));
    }
  }

  void add(llvm::Instruction& instruction, llvm::Value* pointer, std::int64_t bytes, llvm::Align declared,
           bool writes) {
    const std::optional<Space> space = space_of(*pointer);
    if (!space) return;
    const auto [base, position] = split_address(*pointer);
    const auto alignment = std::min(static_cast<std::int64_t>(declared.value()), kWidestAccess);
    for (std::int64_t offset = 0; offset < bytes; offset += pieces_.back().transfer.bytes) {
      const unsigned width = std::bit_floor(static_cast<unsigned>(std::min(alignment, bytes - offset)));
      pieces_.push_back({{&instruction, pointer, offset, width, writes, *space, {source_of(instruction)}},
                         base,
                         position + offset,
                         array_of(*pointer),
                         {alignment, position},
                         instruction.isVolatile()});
    }
  }

  /// An address as a base and a constant.
  std::pair<const llvm::SCEV*, std::int64_t> split_address(llvm::Value& pointer) {
    const llvm::SCEV* address = evolution_.getSCEV(pointer.stripPointerCasts());
    for (const llvm::SCEV* base : llvm::reverse(bases_)) {
      if (base->getType() != address->getType()) continue;
      if (const auto distance = evolution_.computeConstantDifference(address, base))
        return {base, distance->getSExtValue()};
    }
    const llvm::SCEV* start = address;
    while (const auto* recurrence = llvm::dyn_cast<llvm::SCEVAddRecExpr>(start)) start = recurrence->getStart();
    const auto* constant =
        llvm::isa<llvm::SCEVAddExpr>(start) ? llvm::dyn_cast<llvm::SCEVConstant>(start->operands().front()) : nullptr;
    bases_.push_back(constant != nullptr ? evolution_.getMinusSCEV(address, constant) : address);
    return {bases_.back(), constant != nullptr ? constant->getAPInt().getSExtValue() : 0};
  }

  llvm::ScalarEvolution& evolution_;
  std::vector<const llvm::SCEV*> bases_;
  std::vector<Piece> pieces_;
};

}  // namespace

bool is_plain_transfer(const llvm::Instruction& instruction) {
  if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction)) return true;
  const auto* bulk = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction);
  const auto* bytes = bulk != nullptr ? llvm::dyn_cast<llvm::ConstantInt>(bulk->getLength()) : nullptr;
  return bytes != nullptr && bytes->getZExtValue() <= kLongestUnrolledCopy;
}

void restore_sums(llvm::Function& function) {
  using namespace llvm::PatternMatch;
  const llvm::DominatorTree dominators(function);
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    llvm::Value* value = nullptr;
    const llvm::APInt* ones = nullptr;
    if (!match(&instruction, m_Or(m_Value(value), m_APInt(ones))) || !value->hasUseList()) continue;
    const llvm::APInt possible = ~llvm::computeKnownBits(value, function.getDataLayout()).Zero;
    for (llvm::User* user : value->users()) {
      const llvm::APInt* mask = nullptr;
      if (!match(user, m_And(m_Specific(value), m_APInt(mask))) || (*mask & possible) != (possible & ~*ones)) continue;
      llvm::IRBuilder<> builder(&instruction);
      llvm::Value* cleared = dominators.dominates(user, &instruction) ? user : builder.CreateAnd(value, *mask);
      instruction.replaceAllUsesWith(builder.CreateAdd(cleared, instruction.getOperand(1), "", true, true));
      break;
    }
  }
}

std::vector<Piece> pieces_of(llvm::BasicBlock& block, llvm::ScalarEvolution& evolution) {
  return Splitter(evolution).split(block);
}

}  // namespace lds
