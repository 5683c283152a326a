#include "analyzer/evaluate/recorder.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <numeric>

#include "analyzer/evaluate/lane_addresses.h"
#include "analyzer/lowering/ir/address_map.h"
#include "model/prediction/count.h"

namespace lds {
namespace {

constexpr std::int64_t kStepsPerNewPattern = 100;
/// The attempts that are open outside any loop: the launch's, and that of a class of blocks.
constexpr std::size_t kOutsideLoops = 2;

/// No offset in shared memory needs more bits than this.
constexpr int kBitsOfSharedAddress = std::countr_zero(kWholeAddresses);

/// What a counted symbol adds to an address, modulo the period.
std::int64_t step_of(SymbolId id, const Affine& address, LaneMask lanes, std::int64_t period, const Symbols& symbols) {
  const auto* term = llvm::find_if(address.terms, [&](const Term& t) { return t.symbol == id; });
  if (term == address.terms.end()) return 0;
  if (!term->factor.is_uniform(lanes)) throw Split{id};
  const std::int64_t step = llvm::mod(term->factor.first(lanes), period);
  if (step != 0 && symbols.counted(id)->is_alternative)
    throw Split{id, 1, static_cast<std::uint64_t>(period / std::gcd(step, period))};
  return step;
}

/// How often each residue of the axes' sum occurs, over all their values. A copy has a pair of residues, each with its
/// own period. If a loop of 100 iterations moves its shared address by 64 bytes and its global one by 32, and both
/// periods are 128, then (0, 0), (64, 32), (0, 64) and (64, 96) occur 25 times each.
using Residues = llvm::SmallDenseMap<Recorder::Both, std::uint64_t, 4>;

Residues count_residues(const Recorder::Axes& axes, const Recorder::Both& periods, Budget& budget) {
  constexpr std::uint64_t kResiduesPerStep = 1024;
  const auto cycle_of = [](std::int64_t step, std::int64_t period) { return period / std::gcd(step, period); };
  Residues residues{{{0, 0}, 1}};
  for (const auto& [steps, count] : axes) {
    if (steps == Recorder::Both() && residues.size() == 1) {  // Most axes move an address by whole periods.
      residues.begin()->second = saturating_multiply(residues.begin()->second, count);
      continue;
    }
    const std::uint64_t cycle = std::lcm(cycle_of(steps.first, periods.first), cycle_of(steps.second, periods.second));
    budget.spend(static_cast<std::int64_t>(std::min(cycle, count) * residues.size() / kResiduesPerStep), nullptr);
    Residues next;
    for (std::uint64_t i = 0; i < std::min(cycle, count); ++i) {
      const auto trips = static_cast<std::int64_t>(i);
      for (const auto& [residue, times] : residues) {
        std::uint64_t& sum = next[{(residue.first + (trips * steps.first)) % periods.first,
                                   (residue.second + (trips * steps.second)) % periods.second}];
        sum = saturating_add(sum, saturating_multiply(times, llvm::divideCeil(count - i, cycle)));
      }
    }
    residues = std::move(next);
  }
  return residues;
}

/// The lanes whose address is in the shared memory of another block. If that cannot be told, the pattern says so.
LaneMask lanes_in_other_blocks(const Affine& address, LaneMask lanes, const Symbols& symbols, Pattern& pattern) {
  for (const Term& term : address.terms) {
    const Unknown* symbol = symbols.unknown(term.symbol);
    if (symbol == nullptr || term.factor.bits(lanes) == 0 || term.factor.bits(lanes) % kOtherBlock != 0) continue;
    pattern.in_unknown_memory = true;
    pattern.cause.join(symbol->cause);
    return 0;
  }
  return address.base.where(lanes,
                            [](std::int64_t base) { return base - start_of(Window::shared) >= kOtherBlock / 2; });
}

}  // namespace

void Recorder::record(unsigned index, const MemoryInstruction& instruction, const Affine& address, ActiveLanes active,
                      const Symbols& symbols, const Source* source) {
  check_invariant((active.must & ~active.may) == 0, "a lane that must be active may be so");
  symbols.raise_pending(address, active.may);
  Pattern pattern;
  if (instruction.space == Space::either) {
    active.may = lanes_in_space(address, active.may, symbols, pattern);
  }
  if (instruction.may_leave_block && request_.space() == Space::shared) {
    // A load or a store there passes through none of the banks that are counted. Of an atomic, that is not known.
    const LaneMask away = lanes_in_other_blocks(address, active.may, symbols, pattern);
    pattern.in_other_block = away != 0 && instruction.shape.kind() == AccessKind::atomic;
    if (!pattern.in_other_block) active.may &= ~away;
  }
  active.must &= active.may;
  const LaneMask lanes = active.may;
  if (lanes == 0) return;
  pattern.active = active;
  const std::int64_t period = std::max(request_.period(), instruction.shape.period());
  pattern.addresses = addresses_within(period, address, lanes, request_.wave_size);
  for (const Term& term : address.terms) {
    if (const Unknown* symbol = symbols.unknown(term.symbol)) add_unknown_term(term, *symbol, period, pattern);
  }

  if (pattern.scatter) pattern.scatter->array_bytes = instruction.array_bytes;

  const std::int64_t source_period = source != nullptr ? instruction.shape.source_period() : 1;
  if (source != nullptr)
    pattern.source =
        source_pattern_of(source->address, source->fetching, lanes, request_.wave_size, source_period, symbols);

  Sweep sweep{index, std::move(pattern), {period, source_period}};
  for (const SymbolId id : symbols.live()) {
    sweep.axes.emplace_back(Both(step_of(id, address, lanes, period, symbols),
                                 source != nullptr ? step_of(id, source->address, lanes, source_period, symbols) : 0),
                            symbols.counted(id)->count);
  }
  if (const auto* sequence = std::get_if<RecordSequence>(&request_.goal)) {
    if (sequence_.size() == sequence->most_executions) throw Stop{Ending::out_of_steps};
    sequence_.push_back({index, number_of(sweep.pattern), 1});
    return;
  }
  const auto* global = std::get_if<CountGlobal>(&request_.goal);
  if (global != nullptr && global->measures_traffic)
    attempts_.back().footprint.add(instruction, address, active, symbols);
  count_when_proved(std::move(sweep));
}

/// A loop is first tried with a huge count. With whole addresses, counting that trial would go through a million
/// residues, so its sweeps are put off until it has been committed.
void Recorder::count_when_proved(Sweep sweep) {
  if (std::cmp_equal(sweep.periods.first, kWholeAddresses) && attempts_.size() > kOutsideLoops) {
    attempts_.back().put_off.push_back(std::move(sweep));
  } else {
    count(std::move(sweep));
  }
}

void Recorder::count(Sweep sweep) {
  Both moved;
  Pattern& pattern = sweep.pattern;
  for (const auto& [residue, times] : count_residues(sweep.axes, sweep.periods, budget_)) {
    for (const unsigned lane : EachLane(residue != moved ? pattern.active.may : 0)) {
      pattern.addresses[lane] += residue.first - moved.first;
      if (pattern.source) pattern.source->addresses[lane] += residue.second - moved.second;
    }
    moved = residue;
    std::uint64_t& sum = attempts_.back().times[{sweep.instruction, number_of(sweep.pattern)}];
    sum = saturating_add(sum, times);
  }
}

LaneMask Recorder::lanes_in_space(const Affine& address, LaneMask lanes, const Symbols& symbols,
                                  Pattern& pattern) const {
  const auto in_window = [&](Window window) {
    return address.base.where(lanes, [&](std::int64_t base) { return window_of(base) == window; });
  };
  if (request_.space() == Space::global) return in_window(Window::none) | in_window(Window::variable);
  // A lane outside every window is in global memory if its address has a buffer in it, and else could be anywhere.
  LaneMask lost = 0;
  for (const Term& term : address.terms) lost |= term.factor.nonzero(in_window(Window::none));
  for (const Term& term : address.terms) {
    const Unknown* symbol = symbols.unknown(term.symbol);
    if (symbol != nullptr && symbol->buffer) lost &= ~term.factor.nonzero(lanes);
  }
  // Machine code chooses between two pointers word by word, and the high word is the one that names the window.
  for (const Term& term : address.terms) {
    const Unknown* symbol = symbols.unknown(term.symbol);
    if (symbol != nullptr && symbol->cause.through_choice && static_cast<std::uint32_t>(term.factor.bits(lanes)) == 0)
      lost |= term.factor.nonzero(lanes);
  }
  pattern.in_unknown_memory = lost != 0;
  return in_window(Window::shared) | lost;
}

void Recorder::add_unknown_term(const Term& term, const Unknown& symbol, std::int64_t period, Pattern& pattern) const {
  const LaneMask lanes = pattern.active.may;
  const std::uint64_t bits = term.factor.bits(lanes);
  if (bits == 0) return;
  const std::int64_t step = std::int64_t{1} << std::min(std::countr_zero(bits), kBitsOfSharedAddress);
  if (term.factor.is_uniform(lanes) && (!symbol.varies || std::has_single_bit(lanes))) {
    if (step < period) pattern.shift = std::gcd(pattern.shift, step);
    if (step >= period && !pattern.in_unknown_memory) return;
  } else if (request_.space() == Space::global && symbol.is_size) {
    // Rows of a global matrix lie far apart. In shared memory, where their banks matter, that would be a guess.
    move_rows_apart(term, lanes, pattern.addresses);
    pattern.takes_sizes_as_large = true;
  } else {
    add_scatter(term, symbol, step, pattern);
  }
  pattern.cause.join(symbol.cause);
}

/// For an unknown term that moves the lanes by different amounts, each a multiple of `step`.
void Recorder::add_scatter(const Term& term, const Unknown& symbol, std::int64_t step, Pattern& pattern) {
  const LaneMask lanes = pattern.active.may;
  Scatter& scatter = pattern.scatter ? *pattern.scatter : pattern.scatter.emplace();
  const std::int64_t first_factor = term.factor.first(lanes);

  // Lanes with equal factors move alike. If each has its own value of the symbol, only those that it leaves alone do.
  const std::int64_t cohort_factor = symbol.varies ? 0 : first_factor;
  scatter.cohort &= term.factor.where(lanes, [&](std::int64_t factor) { return factor == cohort_factor; });
  scatter.step = std::gcd(scatter.step, step);
  scatter.is_random &= symbol.varies && symbol.cause.kind == Cause::Kind::data;

  const bool has_small_factor = term.factor.is_uniform(lanes) && std::abs(first_factor >> kBitsOfSharedAddress) <= 1;
  if (scatter.reach && symbol.values != 0 && has_small_factor) {
    *scatter.reach += std::abs(first_factor) * static_cast<std::int64_t>(symbol.values - 1);
  } else {
    scatter.reach.reset();
  }
}

std::size_t Recorder::PatternHash::operator()(const Pattern& pattern) const {
  return llvm::hash_combine(llvm::ArrayRef(pattern.addresses),
                            pattern.source ? llvm::ArrayRef(pattern.source->addresses) : llvm::ArrayRef<std::int64_t>(),
                            pattern.active.may, pattern.active.must, pattern.active.cause.where, pattern.cause.where);
}

unsigned Recorder::number_of(const Pattern& pattern) {
  const auto [entry, is_new] = patterns_.try_emplace(pattern, patterns_.size());
  if (is_new) budget_.spend(kStepsPerNewPattern, nullptr);
  return entry->second;
}

void Recorder::commit_attempt() {
  check_invariant(attempts_.size() >= 2, "an attempt is open");
  Attempt& outer = attempts_[attempts_.size() - 2];
  for (const auto& [key, times] : attempts_.back().times) outer.times[key] = saturating_add(outer.times[key], times);
  for (const auto& [key, times] : attempts_.back().rates) outer.rates[key] += times;
  outer.footprint.join(attempts_.back().footprint);
  std::vector<Sweep> put_off = std::move(attempts_.back().put_off);
  attempts_.pop_back();
  for (Sweep& sweep : put_off) count_when_proved(std::move(sweep));
}

void Recorder::note_rates(std::uint64_t iterations) {
  Attempt& attempt = attempts_.back();
  const auto divisor = static_cast<double>(iterations);
  for (const auto& [key, times] : std::exchange(attempt.rates, {})) {
    const auto& [instruction, pattern, loops] = key;
    attempt.rates[{instruction, pattern, loops + 1}] = times / divisor;
  }
  for (const auto& [key, times] : attempt.times)
    attempt.rates[{key.first, key.second, 1}] = static_cast<double>(times) / divisor;
}

Workload Recorder::take_workload(std::uint64_t divisor) {
  attempts_.resize(std::min(attempts_.size(), kOutsideLoops));
  if (attempts_.size() == kOutsideLoops) commit_attempt();
  const Attempt attempt = std::exchange(attempts_.back(), Attempt());
  attempts_.back().footprint = attempt.footprint;
  Workload work;
  for (const auto& [key, times] : attempt.times) {
    work.executions.push_back({key.first, key.second, times == kUnbounded ? times : llvm::divideCeil(times, divisor)});
  }
  std::ranges::sort(work.executions, {}, [](const Execution& e) { return std::pair(e.instruction, e.pattern); });
  for (const auto& [key, times] : attempt.rates) {
    const auto& [instruction, pattern, loops] = key;
    work.rates.push_back({instruction, pattern, loops, times / static_cast<double>(divisor)});
  }
  return work;
}

std::vector<Pattern> Recorder::take_patterns() {
  std::vector<Pattern> numbered(patterns_.size());
  while (!patterns_.empty()) {
    auto entry = patterns_.extract(patterns_.begin());
    numbered[entry.mapped()] = std::move(entry.key());
  }
  return numbered;
}

}  // namespace lds
