#pragma once

#include <optional>
#include <vector>

#include "analyzer/evaluate/induction.h"
#include "analyzer/evaluate/interpreter.h"

namespace lds {

/// Takes the lanes of one wave through a kernel. They part at branches and meet again at the first block they share.
class Wave {
 public:
  Wave(const Context& context, Interpreter& interpreter);

  /// Throws Split for a symbol of the grid, and Stop.
  void run(LaneMask lanes);

 private:
  /// A loop that is being run.
  struct Frame {
    const llvm::Loop* loop = nullptr;
    LaneMask left = 0;                 ///< The lanes that may have left in this iteration.
    std::optional<Cause> unknown_end;  ///< Set once it is not known whether the loop goes on.
    std::uint64_t unsure_trips = 0;    ///< The iterations since then.
    std::optional<SymbolId> trial;     ///< Counts the periods while a progression is being proved.
    unsigned steady_period = 0;        ///< Set if the iterations were proved to repeat, up to the nominal trips.
  };

  /// All of a wave's state that the trial of a progression changes, and that is put back after it.
  struct Checkpoint {
    std::size_t depth = 0;  ///< Of `frames_`.
    Frame frame;
    Arrival at_header;
    LocalMemory memory;
    /// Kept only for a loop of unknown length, whose trial lets lanes leave while it supposes that they had to come.
    std::vector<LaneMask> must_arrive;
    std::vector<ActiveLanes> rejoining;
  };

  // wave.cpp
  void run_region(const llvm::Loop* loop);
  void run_block(const llvm::BasicBlock& block);
  void branch(const llvm::BranchInst& branch, const ActiveLanes& active);
  void send(const llvm::BasicBlock& from, const llvm::BasicBlock* to, const ActiveLanes& active);
  Arrival& arrival_at(const llvm::BasicBlock& block) { return arrivals_[block.getNumber()]; }

  // wave_loops.cpp
  void run_loop(const llvm::Loop& loop);
  void run_iteration(const llvm::Loop& loop);
  void skip_ahead(const llvm::Loop& loop, const Progression& progression, InductionFinder& finder);
  bool prove(const llvm::Loop& loop, const Progression& progression, std::uint64_t periods,
             std::optional<Split>& split);
  void run_period(const llvm::Loop& loop, unsigned period);
  Checkpoint save(const llvm::Loop& loop);
  void restore(const llvm::Loop& loop, const Checkpoint& saved);
  void cut_off(const llvm::Loop& loop, const Cause& cause);
  void note_unknown_end(const llvm::Loop& loop, const Cause& cause);

  const Context& context_;
  const Slice& slice_;
  Interpreter& interpreter_;
  Symbols& symbols_;
  std::vector<Arrival> arrivals_;
  /// By block: how the lanes stood at the outermost doubtful branch that rejoins there.
  std::vector<ActiveLanes> rejoining_;
  std::vector<Frame> frames_;
};

}  // namespace lds
