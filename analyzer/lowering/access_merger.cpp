#include "analyzer/lowering/access_merger.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IntrinsicInst.h>

#include <bit>

#include "analyzer/lowering/primitives.h"
#include "analyzer/lowering/shared_memory.h"

namespace lds {
namespace {

constexpr std::int64_t kWidest = 16;
constexpr std::uint64_t kLongestUnrolledCopy = 512;

/// A transfer that needs no splitting, at `position` bytes past its run's base.
struct Piece {
  Transfer transfer;
  std::int64_t position = 0;

  std::int64_t end() const { return position + transfer.bytes; }
};

/// Pieces at known distances from each other, with nothing between them that fixes their order.
struct Run {
  const llvm::SCEV* base = nullptr;
  const llvm::Value* object = nullptr;
  std::int64_t alignment = 1;  ///< A multiple of this lies at `aligned_at`.
  std::int64_t aligned_at = 0;
  std::vector<Piece> pieces;  ///< By position.

  const Transfer& first() const { return pieces.front().transfer; }
};

class Merger {
 public:
  Merger(FunctionAnalyses& analyses, const LoweredKernel& kernel, Merging merging)
      : evolution_(analyses.evolution), kernel_(kernel), merging_(merging) {}

  std::vector<Transfer> merge(llvm::BasicBlock& block) {
    for (llvm::Instruction& instruction : block) {
      if (is_plain_transfer(instruction)) {
        if (instruction.isVolatile()) close_all();
        add_transfers_of(instruction);
        if (instruction.isVolatile()) close_all();
      } else if (instruction.mayWriteToMemory() &&
                 !llvm::isa<llvm::LifetimeIntrinsic, llvm::AssumeInst, llvm::NoAliasScopeDeclInst>(instruction)) {
        close_all();
      }
    }
    close_all();
    return std::move(issued_);
  }

 private:
  void add_transfers_of(llvm::Instruction& instruction) {
    if (auto* fill = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) {
      const std::int64_t bytes = llvm::cast<llvm::ConstantInt>(fill->getLength())->getSExtValue();
      if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(fill)) {
        add(instruction, copy->getRawSource(), bytes, copy->getSourceAlign().valueOrOne(), false);
      }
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
    if (!space || bytes == 0) return;
    const Transfer whole{&instruction, pointer, 0, 0, writes, *space, {source_of(instruction)}};
    const auto [base, position] = split_address(*pointer);
    const llvm::Value* object = *space == Space::shared ? array_of(*pointer) : nullptr;
    close_if([&](const Run& run) { return must_precede(run, whole, base, object, position, bytes); });

    auto run = llvm::find_if(runs_, [&](const Run& r) { return r.base == base && r.first().writes == writes; });
    if (run == runs_.end()) run = runs_.insert(run, start_run(base, object, *space));
    const auto alignment = std::min(static_cast<std::int64_t>(declared.value()), kWidest);
    if (alignment > run->alignment) {
      run->alignment = alignment;
      run->aligned_at = position;
    }
    for (std::int64_t offset = 0; offset < bytes;) {
      Piece piece{whole, position + offset};
      piece.transfer.offset = offset;
      piece.transfer.bytes = std::bit_floor(static_cast<unsigned>(std::min(alignment, bytes - offset)));
      offset += piece.transfer.bytes;
      const auto after = std::ranges::upper_bound(run->pieces, piece.position, {}, &Piece::position);
      run->pieces.insert(after, std::move(piece));
    }
  }

  /// An address as a base and a constant.
  std::pair<const llvm::SCEV*, std::int64_t> split_address(llvm::Value& pointer) {
    const llvm::SCEV* address = evolution_.getSCEV(pointer.stripPointerCasts());
    for (const Run& run : runs_) {
      if (run.base->getType() != address->getType()) continue;
      if (const auto distance = evolution_.computeConstantDifference(address, run.base)) {
        return {run.base, distance->getSExtValue()};
      }
    }
    const llvm::SCEV* start = address;
    while (const auto* recurrence = llvm::dyn_cast<llvm::SCEVAddRecExpr>(start)) start = recurrence->getStart();
    const auto* constant =
        llvm::isa<llvm::SCEVAddExpr>(start) ? llvm::dyn_cast<llvm::SCEVConstant>(start->operands().front()) : nullptr;
    if (constant == nullptr) return {address, 0};
    return {evolution_.getMinusSCEV(address, constant), constant->getAPInt().getSExtValue()};
  }

  Run start_run(const llvm::SCEV* base, const llvm::Value* object, Space space) {
    Run run{base, object};
    const auto placed = kernel_.shared_offsets.find(llvm::dyn_cast_if_present<llvm::GlobalVariable>(object));
    if (merging_ == Merging::ptxas && space == Space::shared && placed != kernel_.shared_offsets.end()) {
      const auto* origin = llvm::dyn_cast<llvm::SCEVUnknown>(evolution_.getPointerBase(base));
      if (origin != nullptr && origin->getValue()->stripPointerCasts() == object) {
        run.alignment =
            std::int64_t{1} << std::min(evolution_.getMinTrailingZeros(evolution_.removePointerBase(base)), 4U);
        run.aligned_at = -placed->second;
      }
    }
    return run;
  }

  bool must_precede(const Run& run, const Transfer& next, const llvm::SCEV* base, const llvm::Value* object,
                    std::int64_t position, std::int64_t bytes) const {
    const Transfer& earlier = run.first();
    if (merging_ == Merging::as_written) return earlier.sources != next.sources;
    if (!earlier.writes && !next.writes) return false;
    if (run.base == base) {
      return llvm::any_of(run.pieces,
                          [&](const Piece& p) { return p.position < position + bytes && position < p.end(); });
    }
    if (earlier.space != next.space) return earlier.space == Space::either || next.space == Space::either;
    // The parts of one struct copy stay together, whatever they may overlap.
    if (earlier.sources == next.sources && earlier.writes != next.writes) return false;
    return object == nullptr || run.object == nullptr || object == run.object;
  }

  void close_all() {
    close_if([](const Run&) { return true; });
  }

  void close_if(llvm::function_ref<bool(const Run&)> ends) {
    llvm::erase_if(runs_, [&](Run& run) {
      if (!ends(run)) return false;
      issue(run, run.pieces, run.alignment);
      return true;
    });
  }

  /// Issues `pieces` in aligned chunks of `width` bytes where they fill one, and in narrower ones where they do not.
  void issue(const Run& run, llvm::ArrayRef<Piece> pieces, std::int64_t width) {
    while (!pieces.empty()) {
      const std::int64_t start = pieces.front().position - ((pieces.front().position - run.aligned_at) & (width - 1));
      const auto chunk = pieces.take_while([&](const Piece& piece) { return piece.position < start + width; });
      pieces = pieces.drop_front(chunk.size());
      if (chunk.size() == 1 || width == 1) {
        for (const Piece& piece : chunk) issued_.push_back(piece.transfer);
      } else if (fills(chunk, start, width)) {
        issued_.push_back(combine(chunk, start, width));
      } else {
        issue(run, chunk, width / 2);
      }
    }
  }

  bool fills(llvm::ArrayRef<Piece> chunk, std::int64_t start, std::int64_t width) const {
    std::uint64_t covered = 0;
    for (const Piece& piece : chunk)
      covered |= llvm::maskTrailingOnes<std::uint64_t>(piece.transfer.bytes) << (piece.position - start);
    const Transfer& first = chunk.front().transfer;
    const bool may_read_unused = merging_ == Merging::ptxas && first.space == Space::shared && !first.writes;
    const int unused = static_cast<int>(width) - std::popcount(covered);
    return covered >> width == 0 && (unused == 0 || (may_read_unused && width == kWidest && unused == 4));
  }

  static Transfer combine(llvm::ArrayRef<Piece> chunk, std::int64_t start, std::int64_t width) {
    Transfer merged = chunk.front().transfer;
    merged.offset += start - chunk.front().position;
    merged.bytes = width;
    for (const Piece& piece : chunk) {
      const llvm::DILocation* source = piece.transfer.sources.front();
      if (!llvm::is_contained(merged.sources, source)) merged.sources.push_back(source);
    }
    return merged;
  }

  llvm::ScalarEvolution& evolution_;
  const LoweredKernel& kernel_;
  Merging merging_;
  std::vector<Run> runs_;
  std::vector<Transfer> issued_;
};

}  // namespace

bool is_plain_transfer(const llvm::Instruction& instruction) {
  if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction)) return true;
  const auto* bulk = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction);
  const auto* bytes = bulk != nullptr ? llvm::dyn_cast<llvm::ConstantInt>(bulk->getLength()) : nullptr;
  return bytes != nullptr && bytes->getZExtValue() <= kLongestUnrolledCopy;
}

std::vector<Transfer> merge_transfers(llvm::BasicBlock& block, FunctionAnalyses& analyses, const LoweredKernel& kernel,
                                      Merging merging) {
  return Merger(analyses, kernel, merging).merge(block);
}

}  // namespace lds
