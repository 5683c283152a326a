#include <numeric>

#include "analyzer/evaluate/wave.h"

namespace lds {
namespace {

/// A loop that is proved to run this many times is taken never to end.
constexpr std::uint64_t kEndless = std::uint64_t{1} << 40;

/// How many periods a loop of unknown length has left, before the last two trips in which it may end.
std::uint64_t nominal_periods(std::uint64_t trips_made, const Progression& progression) {
  return (kNominalTrips - std::min(trips_made + 2, kNominalTrips)) / progression.period();
}

}  // namespace

void Wave::run_loop(const llvm::Loop& loop) {
  frames_.push_back({&loop});
  InductionFinder finder(symbols_);
  const Arrival& head = arrival_at(*loop.getHeader());
  while (head.active.may != 0) {
    if (const Frame& frame = frames_.back(); frame.unknown_end && frame.doubtful_trips >= kNominalTrips) {
      cut_off(loop, Cause(*frame.unknown_end));
    } else if (const auto progression =
                   context_.request.plain_walk ? std::nullopt : finder.observe(head, interpreter_.local_memory())) {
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
  if (frame.unknown_end) ++frame.doubtful_trips;
}

/// Runs as many periods at once as behave alike, or else one iteration. The loop's own exit test cuts their number
/// down.
void Wave::skip_ahead(const llvm::Loop& loop, const Progression& progression, InductionFinder& finder) {
  std::uint64_t periods =
      frames_.back().unknown_end ? nominal_periods(frames_.back().doubtful_trips, progression) : kEndless;
  while (periods > 1) {
    std::optional<Split> split;
    if (prove(loop, progression, periods, split)) {
      if (periods == kEndless) throw Stop{Ending::endless_loop, loop.getLoopLatch()->getTerminator()};
      if (frames_.back().unknown_end) frames_.back().doubtful_trips += periods * progression.period();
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

/// Induction: runs one period from the state after a symbolic number of them. Only its records outlast it, if it holds.
bool Wave::prove(const llvm::Loop& loop, const Progression& progression, std::uint64_t periods,
                 std::optional<Split>& split) {
  const std::size_t depth = frames_.size();
  const Frame frame = frames_.back();
  const Arrival start = arrival_at(*loop.getHeader());
  const LocalMemory memory = interpreter_.local_memory();
  const MustLanes must_lanes = frame.unknown_end ? note_must_lanes() : MustLanes();
  const SymbolId counter = symbols_.add({.count = periods, .is_iteration = true});
  frames_.back().trial = counter;
  context_.recorder.begin_attempt();

  bool holds = false;
  try {
    const Arrival before = progression.after(Algebra(symbols_, start.active.may).of_symbol(64, counter));
    arrival_at(*loop.getHeader()) = before;
    for (unsigned i = 0; i < progression.period(); ++i) {
      frames_.back().doubtful_trips = frame.doubtful_trips;
      // What an iteration costs is asked given that it runs.
      ActiveLanes& present = arrival_at(*loop.getHeader()).active;
      const ActiveLanes unconditional = present;
      if (frame.unknown_end && present.moves_as_one()) present = {present.may, present.may};
      const bool is_conditioned = present != unconditional;
      run_iteration(loop);
      if (is_conditioned && present.may == unconditional.may && present.moves_as_one()) present = unconditional;
    }
    holds = progression.leads(before, arrival_at(*loop.getHeader())) && interpreter_.local_memory() == memory &&
            frames_.back().unknown_end.has_value() == frame.unknown_end.has_value();
  } catch (const Split& request) {
    split = request;
  }

  const bool is_steady = holds && frame.unknown_end && periods == nominal_periods(frame.doubtful_trips, progression);
  if (is_steady) context_.recorder.note_rates(periods * progression.period());
  if (holds) {
    context_.recorder.commit_attempt();
  } else {
    context_.recorder.drop_attempt();
  }
  symbols_.retire(frame.unknown_end.value_or(Cause()));
  if (frame.unknown_end) restore(must_lanes);
  frames_.resize(depth);
  frames_.back() = frame;
  if (is_steady) frames_.back().steady_period = progression.period();
  for (const llvm::BasicBlock* block : loop.blocks()) {
    arrival_at(*block) = {};
    rejoining_[block->getNumber()] = {};
  }
  arrival_at(*loop.getHeader()) = start;
  interpreter_.local_memory() = memory;
  if (split && split->symbol != counter) throw Split(*split);
  return holds;
}

Wave::MustLanes Wave::note_must_lanes() const {
  MustLanes must_lanes{.rejoining = rejoining_};
  for (const Arrival& arrival : arrivals_) must_lanes.arrived.push_back(arrival.active.must);
  return must_lanes;
}

void Wave::restore(const MustLanes& must_lanes) {
  for (const auto& [arrival, must] : llvm::zip(arrivals_, must_lanes.arrived)) arrival.active.must = must;
  rejoining_ = must_lanes.rejoining;
}

/// Stands for all later iterations by ones whose variables are unknown, so that whatever they may reach is reached.
void Wave::cut_off(const llvm::Loop& loop, const Cause& cause) {
  Arrival& head = arrival_at(*loop.getHeader());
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
                                    [](const Frame& outer) { return outer.doubtful_trips + 2 >= kNominalTrips; });
  if (!is_vague) entry->period = std::lcm(entry->period, frames_.back().steady_period);
  for (const llvm::BasicBlock* block : loop.blocks()) {
    for (const llvm::Instruction* instruction : slice_[*block].body) {
      if (primitive_of(*instruction) == Primitive::access)
        entry->instructions.insert(constant_operand(*instruction, 0));
    }
  }
}

}  // namespace lds
