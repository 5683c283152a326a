#include "analyzer/lowering/optimise/vectorised_sources.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>

#include "analyzer/lowering/ir/function_analyses.h"
#include "analyzer/lowering/ir/shared_memory.h"

namespace lds {
namespace {

constexpr llvm::StringLiteral kSourcesKind = "lds.sources";

/// Instrumentation is handed constant IR. Metadata of our own changes no analysis.
llvm::Function* vectorised_function(llvm::StringRef pass, const llvm::Any& unit) {
  const auto* const* function = llvm::any_cast<const llvm::Function*>(&unit);
  return function != nullptr && pass == "SLPVectorizerPass" ? const_cast<llvm::Function*>(*function) : nullptr;
}

void annotate(llvm::Instruction& vector, llvm::ArrayRef<Piece> scalars) {
  const bool writes = llvm::isa<llvm::StoreInst>(vector);
  const auto* first = llvm::find_if(scalars, [&](const Piece& piece) {
    return piece.transfer.pointer == llvm::getLoadStorePointerOperand(&vector) && piece.transfer.writes == writes;
  });
  if (first == scalars.end() || first->transfer.instruction == &vector) return;
  const auto bytes =
      static_cast<std::int64_t>(vector.getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(&vector)));
  llvm::SmallVector<llvm::Metadata*> sources;
  for (std::int64_t at = first->position; at < first->position + bytes; at += first->transfer.bytes) {
    // The same address may be accessed again elsewhere in the block, so take the nearest.
    const Piece* nearest = nullptr;
    for (const Piece& piece : scalars) {
      if (piece.base != first->base || piece.position != at || piece.transfer.writes != writes) continue;
      if (nearest == nullptr || std::abs(&piece - first) < std::abs(nearest - first)) nearest = &piece;
    }
    if (nearest != nullptr && nearest->transfer.sources.front() != nullptr)
      sources.push_back(const_cast<llvm::DILocation*>(nearest->transfer.sources.front()));
  }
  if (!sources.empty()) vector.setMetadata(kSourcesKind, llvm::MDNode::get(vector.getContext(), sources));
}

}  // namespace

void VectorisedSources::watch(llvm::PassInstrumentationCallbacks& callbacks) {
  callbacks.registerBeforeNonSkippedPassCallback([this](llvm::StringRef pass, const llvm::Any& unit) {
    if (llvm::Function* function = vectorised_function(pass, unit)) note_scalars(*function);
  });
  callbacks.registerAfterPassCallback(
      [this](llvm::StringRef pass, const llvm::Any& unit, const llvm::PreservedAnalyses&) {
        if (llvm::Function* function = vectorised_function(pass, unit)) annotate_vectors(*function);
      });
}

void VectorisedSources::note_scalars(llvm::Function& function) {
  FunctionAnalyses analyses(function);
  before_.clear();
  for (llvm::BasicBlock& block : function) before_.emplace_back(&block, pieces_of(block, analyses.evolution));
}

void VectorisedSources::annotate_vectors(llvm::Function& function) const {
  for (const auto& [block, before] : llvm::zip(function, before_)) {
    for (llvm::Instruction& access : block) {
      const bool is_vector =
          llvm::isa<llvm::LoadInst, llvm::StoreInst>(access) && llvm::getLoadStoreType(&access)->isVectorTy();
      if (is_vector && before.first == &block) annotate(access, before.second);
    }
  }
}

std::vector<const llvm::DILocation*> sources_of(const llvm::Instruction& access) {
  const llvm::MDNode* noted = access.getMetadata(kSourcesKind);
  if (noted == nullptr) return {source_of(access)};
  std::vector<const llvm::DILocation*> sources;
  for (const llvm::MDOperand& source : noted->operands()) sources.push_back(llvm::cast<llvm::DILocation>(source));
  return sources;
}

void set_sources(llvm::Instruction& access, const Sources& sources) {
  if (!access.hasMetadata(kSourcesKind)) {
    access.setDebugLoc(sources.front());
    return;
  }
  const auto nodes = llvm::map_to_vector(
      sources, [](const llvm::DILocation* source) -> llvm::Metadata* { return const_cast<llvm::DILocation*>(source); });
  access.setMetadata(kSourcesKind, llvm::MDNode::get(access.getContext(), nodes));
}

}  // namespace lds
