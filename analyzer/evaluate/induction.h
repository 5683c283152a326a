#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "analyzer/evaluate/algebra.h"
#include "analyzer/evaluate/local_memory.h"

namespace lds {

/// Lanes that wait at the start of a block, with the values of its phis.
struct Arrival {
  ActiveLanes active;
  std::vector<Affine> phis;
};

/// A guess that each `period` iterations move a loop's variables on by the same steps.
class Progression {
 public:
  Progression(Arrival start, std::vector<Affine> steps, unsigned period, Symbols& symbols)
      : start_(std::move(start)), steps_(std::move(steps)), period_(period), symbols_(&symbols) {}

  unsigned period() const { return period_; }

  /// The loop's state after `periods` periods.
  Arrival after(const Affine& periods) const;

  /// Whether one period leads from `before` to `next`. If it does for a symbolic `before`, the guess is proved.
  bool leads(const Arrival& before, const Arrival& next) const;

 private:
  Arrival start_;
  std::vector<Affine> steps_;  ///< One that is not concrete stands for some multiple of its power of two.
  unsigned period_;
  Symbols* symbols_;
};

/// A loop's state that grows vaguer until it holds for every iteration from some point on.
class Widening {
 public:
  Widening(const Arrival& start, const Cause& cause, Symbols& symbols)
      : start_(start), state_(start), drifts_(start.phis.size()), cause_(cause), symbols_(&symbols) {}

  const Arrival& state() const { return state_; }

  /// `next` is what one iteration made of state(). Returns false if that lies within it already.
  bool extend_to(const Arrival& next);

 private:
  /// How a variable may differ from its start: by any multiple of `unit`.
  struct Drift {
    std::int64_t unit = 0;
    bool varies = false;

    bool operator==(const Drift&) const = default;
  };

  Arrival start_;
  Arrival state_;
  std::vector<Drift> drifts_;
  Cause cause_;
  Symbols* symbols_;
};

/// Watches a loop's iterations, and says when a progression is worth trying.
class InductionFinder {
 public:
  explicit InductionFinder(Symbols& symbols) : symbols_(symbols) {}

  /// Takes the state at the start of the next iteration.
  std::optional<Progression> observe(const Arrival& state, const LocalMemory& memory);

  void succeeded();
  void failed() { wait_ = patience_ *= 2; }

  /// Asks for periods that are a multiple of `period`. False if those are too long to be of use.
  bool require_period(std::uint64_t period);

 private:
  std::optional<std::vector<Affine>> steps_over(std::size_t end, unsigned period) const;
  bool is_steady(const std::vector<Affine>& steps, unsigned period) const;

  Symbols& symbols_;
  std::deque<Arrival> history_;
  LocalMemory memory_;
  unsigned required_period_ = 1;
  std::uint64_t wait_ = 0;
  std::uint64_t patience_ = 1;
};

}  // namespace lds
