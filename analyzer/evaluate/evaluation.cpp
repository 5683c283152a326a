#include "analyzer/evaluate/evaluation.h"

#include <llvm/Support/MathExtras.h>

#include "analyzer/evaluate/wave.h"
#include "model/prediction/count.h"

namespace lds {
namespace {

constexpr std::int64_t kStepsPerWave = 20;
constexpr unsigned kWavesWorthAProbe = 8;

/// The block indices first, first + stride, ... along one axis. A count of 0 stands for any one index.
struct IndexRange {
  std::int64_t first = 0;
  std::int64_t stride = 1;
  std::uint64_t count = 1;
};

/// Blocks that are hoped to behave alike.
using BlockClass = std::array<IndexRange, 3>;

class GridWalker {
 public:
  GridWalker(const LoweredKernel& kernel, const EvaluationRequest& request)
      : request_(request),
        slice_(kernel, request),
        budget_(request.steps),
        recorder_(request, budget_),
        context_{slice_, request, budget_, recorder_, profile_},
        per_block_(!complete(request.launch.grid)) {}

  AccessProfile walk() {
    BlockClass whole;
    for (const auto& [range, size, nominal] : llvm::zip(whole, request_.launch.grid, kNominalGrid)) {
      range.count = size.value_or(request_.assumes ? nominal : 0);
    }
    if (slice_.size() != 0) waiting_.push_back(whole);
    try {
      while (!waiting_.empty()) {
        const BlockClass blocks = waiting_.back();
        waiting_.pop_back();
        visit(blocks);
      }
    } catch (const Stop& stop) {
      profile_.ending = stop.ending;
      profile_.stopped_at = stop.where;
    }
    if (!per_block_ || profile_.alternatives.empty()) profile_.alternatives.push_back(recorder_.take_workload(1));
    profile_.patterns = recorder_.take_patterns();
    profile_.traffic = recorder_.traffic();
    return std::move(profile_);
  }

  /// Each wave has steps of its own, so that a long loop in the first leaves some for the others.
  AccessProfile record_sequence() {
    const auto threads = static_cast<unsigned>(volume(request_.block));
    Symbols symbols;
    std::array<Affine, 3> block_index;
    if (std::get<RecordSequence>(request_.goal).stands_for_all) {
      for (Affine& axis : block_index)
        axis = {32, Lanes(0), {{symbols.add({.cause = {Cause::Kind::launch}}), Lanes(1)}}};
    }
    for (unsigned first = 0; first < threads; first += request_.wave_size) {
      budget_ = Budget(request_.steps / llvm::divideCeil(threads, request_.wave_size));
      try {
        run_wave(symbols, block_index, first);
      } catch (const Stop& stop) {
        profile_.ending = stop.ending;
      }
      profile_.waves.push_back(recorder_.take_sequence());
    }
    profile_.patterns = recorder_.take_patterns();
    return std::move(profile_);
  }

 private:
  void run_wave(const Symbols& symbols, const std::array<Affine, 3>& block_index, unsigned first) {
    budget_.spend(kStepsPerWave + (slice_.size() / 8), nullptr);
    Interpreter interpreter(context_, symbols, block_index, first);
    Wave(context_, interpreter)
        .run(first_lanes(std::min<unsigned>(volume(request_.block) - first, request_.wave_size)));
  }

  /// A bounds check fails first in the last wave, and all the work before a split is lost, so that wave has a run ahead
  /// of its turn. Unless it splits, it leaves no trace.
  void probe(const Symbols& symbols, const std::array<Affine, 3>& block_index, unsigned first) {
    const Budget before = budget_;
    try {
      run_wave(symbols, block_index, first);
    } catch (const Stop&) {  // NOLINT(bugprone-empty-catch): it will stop again in its turn.
    }
    budget_ = before;
    recorder_.drop_all_attempts();
    recorder_.begin_attempt();
  }

  /// Symbols 0 to 2 are the three axes, so that a split names its axis.
  void visit(const BlockClass& blocks) {
    Symbols symbols;
    std::array<Affine, 3> block_index;
    std::uint64_t block_count = 1;
    for (const auto& [axis, range] : llvm::enumerate(blocks)) {
      if (request_.walks_plainly() && range.count > 1) {
        divide(blocks, {static_cast<SymbolId>(axis)});
        return;
      }
      const SymbolId symbol = range.count == 0
                                  ? symbols.add({.cause = {Cause::Kind::launch}})
                                  : symbols.add_counted({.count = range.count, .is_alternative = per_block_});
      block_index[axis] = {32, Lanes(range.first)};
      if (range.count != 1) block_index[axis].terms.push_back({symbol, Lanes(range.stride)});
      block_count = saturating_multiply(block_count, std::max<std::uint64_t>(range.count, 1));
    }

    recorder_.begin_attempt();
    try {
      const auto threads = static_cast<unsigned>(volume(request_.block));
      if (has_split_ && block_count > 1 && threads >= kWavesWorthAProbe * request_.wave_size)
        probe(symbols, block_index, llvm::alignDown(threads - 1, request_.wave_size));
      for (unsigned first = 0; first < threads; first += request_.wave_size) {
        run_wave(symbols, block_index, first);
      }
    } catch (const Split& split) {
      recorder_.drop_attempt();
      has_split_ = true;
      divide(blocks, split);
      return;
    }
    recorder_.commit_attempt();
    if (per_block_) profile_.alternatives.push_back(recorder_.take_workload(block_count));
  }

  void divide(BlockClass blocks, const Split& split) {
    check_invariant(split.symbol < blocks.size(), "a split that leaves a wave is of a block index");
    IndexRange& part = blocks.at(split.symbol);
    const IndexRange range = part;
    check_invariant(split.cut < range.count, "a split makes its range smaller");
    const auto from = [&](std::uint64_t index) {
      return range.first + (static_cast<std::int64_t>(index) * range.stride);
    };
    if (split.modulus > 1 && split.modulus < range.count) {
      budget_.spend(static_cast<std::int64_t>(split.modulus) * kStepsPerWave, nullptr);
      for (std::uint64_t residue = split.modulus; residue-- > 0;) {
        part = {from(residue), range.stride * static_cast<std::int64_t>(split.modulus),
                llvm::divideCeil(range.count - residue, split.modulus)};
        waiting_.push_back(blocks);
      }
      return;
    }
    part = {from(split.cut), range.stride, range.count - split.cut};
    waiting_.push_back(blocks);
    part = {range.first, range.stride, split.cut};
    waiting_.push_back(blocks);
  }

  const EvaluationRequest& request_;
  Slice slice_;
  Budget budget_;
  Recorder recorder_;
  AccessProfile profile_;
  Context context_;
  bool per_block_;
  bool has_split_ = false;
  std::vector<BlockClass> waiting_;
};

}  // namespace

AccessProfile evaluate(const LoweredKernel& kernel, const EvaluationRequest& request) {
  GridWalker walker(kernel, request);
  return request.has_goal<RecordSequence>() ? walker.record_sequence() : walker.walk();
}

}  // namespace lds
