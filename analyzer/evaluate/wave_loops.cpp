#include <numeric>

#include "analyzer/evaluate/wave.h"

namespace lds {
namespace {

/// A loop that is proved to run this many times is taken never to end.
constexpr std::uint64_t kEndless = std::uint64_t{1} << 40;

/// The trips of a loop of unknown length that the check of an edit follows. A pipeline has fewer stages than this.
constexpr std::uint64_t kCheckedTrips = 10;

/// How many periods a loop of unknown length has left, before the last two trips in which it may end.
std::uint64_t nominal_periods(std::uint64_t trips_made, const Progression& progression) {
  return (kNominalTrips - std::min(trips_made + 2, kNominalTrips)) / progression.period();
}

}  // namespace

void Wave::run_loop(const llvm::Loop& loop) {
  frames_.push_back({&loop});
  InductionFinder finder(symbols_);
  const Arrival& head = arrival_at(*loop.getHeader());
  const std::uint64_t most_trips = context_.request.records_for_check() ? kCheckedTrips : kNominalTrips;
  while (head.active.may != 0) {
    if (const Frame& frame = frames_.back(); frame.unknown_end && frame.unsure_trips >= most_trips) {
      cut_off(loop, Cause(*frame.unknown_end));
    } else if (const auto progression = context_.request.walks_plainly()
                                            ? std::nullopt
                                            : finder.observe(head, interpreter_.local_memory())) {
      skip_ahead(loop, *progression, finder);
    } else {
      run_iteration(loop);
    }
  }
  frames_.pop_back();
}

void Wave::run_iteration(const llvm::Loop& loop) {
  frames_.back().left = 0;
  run_region(&loop);
  Frame& frame = frames_.back();
  const ActiveLanes& again = arrival_at(*loop.getHeader()).active;
  if ((frame.left & again.may) != 0 && !frame.unknown_end) frame.unknown_end = again.cause;
  if (frame.unknown_end) ++frame.unsure_trips;
}

/// Runs as many periods at once as behave alike, or else one iteration. The loop's own exit test cuts their number
/// down.
void Wave::skip_ahead(const llvm::Loop& loop, const Progression& progression, InductionFinder& finder) {
  std::uint64_t periods =
      frames_.back().unknown_end ? nominal_periods(frames_.back().unsure_trips, progression) : kEndless;
  while (periods > 1) {
    std::optional<Split> split;
    if (prove(loop, progression, periods, split)) {
      if (periods == kEndless) throw Stop{Ending::endless_loop, loop.getLoopLatch()->getTerminator()};
      if (frames_.back().unknown_end) frames_.back().unsure_trips += periods * progression.period();
      arrival_at(*loop.getHeader()) = progression.after(Algebra::constant(64, static_cast<std::int64_t>(periods)));
      finder.succeeded();
      return;
    }
    if (split && split->modulus > 1 && finder.require_period(split->modulus * progression.period())) {
      run_iteration(loop);
      return;
    }
    periods = split ? split->cut : 0;
  }
  finder.failed();
  run_iteration(loop);
}

/// Proves by induction that `periods` periods of a loop go as the progression guesses, and records their accesses.
///
/// The guess is that after k periods each variable of the loop has moved on by k steps. That holds for k = 0. So this
/// makes k a counted symbol, sets the variables to the guess for k, and runs one period. If they end at the guess for
/// k + 1, with the same lanes and the same local memory, it holds for every k. The accesses of that one period were
/// recorded with k in their addresses, so they stand for all the periods.
///
/// The loop's exit test takes part like any comparison. Take `for (i = 0; i < 100; i += 2)`, met at i = 4, where the
/// guess is i = 4 + 2k. It is first tried with a count that stands for "forever". The test at the loop's end, i + 2 <
/// 100, holds only for k < 47, so it throws a cut at 47, which is handed back in `split`. The caller tries again with
/// 47 periods, the proof holds, and the one iteration that is left runs by itself.
///
/// Whatever the outcome, the wave is afterwards as it was before, and only a successful proof's records remain. A split
/// of any other symbol is passed on to that symbol's owner.
bool Wave::prove(const llvm::Loop& loop, const Progression& progression, std::uint64_t periods,
                 std::optional<Split>& split) {
  const Checkpoint saved = save(loop);
  const std::optional<Cause>& unknown_end = saved.frame.unknown_end;
  const SymbolId counter = symbols_.add_counted({.count = periods, .is_iteration = true});
  frames_.back().trial = counter;
  context_.recorder.begin_attempt();

  bool holds = false;
  try {
    const Arrival before = progression.after(Algebra(symbols_, saved.at_header.active.may).of_symbol(64, counter));
    arrival_at(*loop.getHeader()) = before;
    run_period(loop, progression.period());
    holds = progression.leads(before, arrival_at(*loop.getHeader())) && interpreter_.local_memory() == saved.memory &&
            frames_.back().unknown_end.has_value() == unknown_end.has_value();
  } catch (const Split& request) {
    split = request;
  }

  // If a loop of unknown length repeats through all its nominal trips, this is also what each further trip adds.
  const bool is_steady = holds && unknown_end && periods == nominal_periods(saved.frame.unsure_trips, progression);
  if (is_steady) context_.recorder.note_rates(periods * progression.period());
  if (holds) {
    context_.recorder.commit_attempt();
  } else {
    context_.recorder.drop_attempt();
  }
  symbols_.retire(unknown_end.value_or(Cause()));
  restore(loop, saved);
  if (is_steady) frames_.back().steady_period = progression.period();
  if (split && split->symbol != counter) throw Split(*split);
  return holds;
}

/// Runs the iterations of a trial. They stand for any period, so they do not count towards the nominal trips.
void Wave::run_period(const llvm::Loop& loop, unsigned period) {
  const Frame frame = frames_.back();
  for (unsigned i = 0; i < period; ++i) {
    frames_.back().unsure_trips = frame.unsure_trips;
    // What an iteration costs is asked given that it runs.
    ActiveLanes& present = arrival_at(*loop.getHeader()).active;
    const ActiveLanes unconditional = present;
    if (frame.unknown_end && present.moves_as_one()) present = {present.may, present.may};
    const bool is_conditioned = present != unconditional;
    run_iteration(loop);
    if (is_conditioned && present.may == unconditional.may && present.moves_as_one()) present = unconditional;
  }
}

Wave::Checkpoint Wave::save(const llvm::Loop& loop) {
  Checkpoint saved{frames_.size(), frames_.back(), arrival_at(*loop.getHeader()), interpreter_.local_memory()};
  if (!saved.frame.unknown_end) return saved;
  for (const Arrival& arrival : arrivals_) saved.must_arrive.push_back(arrival.active.must);
  saved.rejoining = rejoining_;
  return saved;
}

void Wave::restore(const llvm::Loop& loop, const Checkpoint& saved) {
  if (saved.frame.unknown_end) {
    for (const auto& [arrival, must] : llvm::zip(arrivals_, saved.must_arrive)) arrival.active.must = must;
    rejoining_ = saved.rejoining;
  }
  frames_.resize(saved.depth);  // A split may have been thrown from within an inner loop.
  frames_.back() = saved.frame;
  for (const llvm::BasicBlock* block : loop.blocks()) {
    arrival_at(*block) = {};
    rejoining_[block->getNumber()] = {};
  }
  arrival_at(*loop.getHeader()) = saved.at_header;
  interpreter_.local_memory() = saved.memory;
}

/// Stands for all later iterations by ones whose variables are unknown, so that whatever they may reach is reached.
void Wave::cut_off(const llvm::Loop& loop, const Cause& cause) {
  Arrival& head = arrival_at(*loop.getHeader());
  if (context_.request.records_for_check() && !std::get<RecordSequence>(context_.request.goal).stands_for_all) {
    head = {};
    return;
  }
  head.active.must = 0;
  head.active.cause.join(cause);
  Widening widening(head, cause, symbols_);
  do {
    interpreter_.local_memory().forget();
    head = widening.state();
    run_iteration(loop);
  } while (widening.extend_to(head));
  head = {};
  interpreter_.local_memory().forget();
  note_unknown_end(loop, cause);
}

void Wave::note_unknown_end(const llvm::Loop& loop, const Cause& cause) {
  std::vector<UnknownTripCount>& known = context_.profile.unknown_loops;
  auto entry = std::ranges::find(known, loop.getHeader(), &UnknownTripCount::header);
  if (entry == known.end())
    entry = known.insert(entry, {loop.getHeader(), loop.getStartLoc().get(), loop.getLoopDepth()});
  entry->cause.join(cause);
  // The last trips of an outer loop are vague, and say nothing of how this one repeats.
  const bool is_vague = std::any_of(frames_.begin(), frames_.end() - 1,
                                    [](const Frame& outer) { return outer.unsure_trips + 2 >= kNominalTrips; });
  if (!is_vague) entry->period = std::lcm(entry->period, frames_.back().steady_period);
  for (const llvm::BasicBlock* block : loop.blocks()) {
    for (const llvm::Instruction* instruction : slice_[*block].body) {
      if (primitive_of(*instruction) == Primitive::access)
        entry->instructions.insert(constant_operand(*instruction, 0));
    }
  }
}

}  // namespace lds
