#include "analyzer/evaluate/induction.h"

#include <numeric>

namespace lds {
namespace {

constexpr unsigned kLongestPeriod = 1024;
constexpr unsigned kLongestCycle = 8;  ///< Of a variable that goes round by itself, as a pipeline's stage does.
constexpr std::size_t kStepsCompared = 16;

bool same_lanes(const ActiveLanes& a, const ActiveLanes& b) {
  return a.may == b.may && a.must == b.must && a.scattered == b.scattered;
}

}  // namespace

Arrival Progression::after(const Affine& periods) const {
  const Algebra math(*symbols_, start_.active.may);
  Arrival state{start_.active};
  for (const auto& [value, step] : llvm::zip(start_.phis, steps_)) {
    Affine moved;
    if (step.is_concrete()) {
      moved = math.scale(math.with_width(periods, value.width), step.base);
    } else {
      Unknown drift = math.describe_result(&step);
      drift.is_size = false;
      moved = math.of_symbol(value.width, symbols_->add(drift), math.common_power_of_two(step));
    }
    state.phis.push_back(math.add(value, moved));
    state.phis.back().assumed_of = value.assumed_of;
  }
  return state;
}

bool Progression::leads(const Arrival& before, const Arrival& next) const {
  if (!same_lanes(before.active, next.active)) return false;
  const LaneMask lanes = before.active.may;
  const Algebra math(*symbols_, lanes);
  for (const auto& [from, to, expected] : llvm::zip(before.phis, next.phis, steps_)) {
    const Affine step = math.subtract(to, from);
    symbols_->raise_pending(step, lanes);
    const bool fits = expected.is_concrete()
                          ? step.is_concrete() && math.subtract(step, expected).base.nonzero(lanes) == 0
                          : math.common_power_of_two(step) >= math.common_power_of_two(expected) &&
                                (math.is_uniform(step) || !math.is_uniform(expected));
    if (!fits) return false;
  }
  return true;
}

bool Widening::extend_to(const Arrival& next) {
  if (next.active.may == 0) return false;
  bool grew = next.active.scattered && !state_.active.scattered;
  state_.active.scattered |= next.active.scattered;
  const Algebra math(*symbols_, next.active.may);
  for (const auto& [start, now, then, drift] : llvm::zip(start_.phis, state_.phis, next.phis, drifts_)) {
    const Affine step = math.subtract(then, now);
    if (step.is_concrete() && step.base.nonzero(next.active.may) == 0) continue;
    const Drift wider{std::gcd(drift.unit, math.common_power_of_two(step)), drift.varies || !math.is_uniform(step)};
    if (wider == drift) continue;
    drift = wider;
    grew = true;
    Unknown unknown{.varies = drift.varies, .cause = cause_};
    unknown.cause.join(math.describe_result(&step).cause);
    now = Algebra(*symbols_, start_.active.may)
              .add(start, math.of_symbol(start.width, symbols_->add(unknown), drift.unit));
  }
  return grew;
}

std::optional<Progression> InductionFinder::observe(const Arrival& state, const LocalMemory& memory) {
  if (!history_.empty() && (!same_lanes(history_.back().active, state.active) || memory != memory_)) history_.clear();
  if (history_.empty()) memory_ = memory;
  history_.push_back(state);
  if (history_.size() > (std::size_t{2} * kLongestCycle * required_period_) + kStepsCompared) history_.pop_front();
  if (wait_ > 0) {
    --wait_;
    return std::nullopt;
  }
  // A period that an address asked for is tried as soon as it has passed. Any other must have been seen twice.
  if (history_.size() <= std::max(required_period_, 2U)) return std::nullopt;
  for (unsigned period = required_period_; period <= kLongestCycle * required_period_; period += required_period_) {
    if (period > required_period_ && history_.size() <= std::size_t{2} * period) break;
    auto steps = steps_over(history_.size() - 1, period);
    if (steps && is_steady(*steps, period)) return Progression(state, std::move(*steps), period, symbols_);
  }
  failed();
  return std::nullopt;
}

std::optional<std::vector<Affine>> InductionFinder::steps_over(std::size_t end, unsigned period) const {
  const Algebra math(symbols_, history_.back().active.may);
  std::vector<Affine> steps;
  for (const auto& [to, from] : llvm::zip(history_[end].phis, history_[end - period].phis)) {
    steps.push_back(math.subtract(to, from));
    // A step that an outer split would make known must not be blurred.
    if (!steps.back().is_concrete() && math.describe_result(&steps.back()).pending) return std::nullopt;
  }
  return steps;
}

bool InductionFinder::is_steady(const std::vector<Affine>& steps, unsigned period) const {
  const std::size_t last = history_.size() - 1;
  for (std::size_t back = 1; back <= kStepsCompared && back + period <= last; ++back) {
    const auto earlier = steps_over(last - back, period);
    if (!earlier) return false;
    for (const auto& [a, b] : llvm::zip(steps, *earlier)) {
      if (a.is_concrete() && a != b) return false;
    }
  }
  return true;
}

void InductionFinder::succeeded() {
  history_.clear();
  patience_ = 1;
}

bool InductionFinder::require_period(std::uint64_t period) {
  if (period > kLongestPeriod) return false;
  required_period_ = period;
  return true;
}

}  // namespace lds
