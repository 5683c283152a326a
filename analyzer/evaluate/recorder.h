#pragma once

#include <llvm/ADT/DenseMap.h>

#include <map>
#include <unordered_map>
#include <utility>
#include <vector>

#include "analyzer/evaluate/affine.h"
#include "analyzer/evaluate/budget.h"
#include "analyzer/evaluate/evaluation.h"
#include "analyzer/evaluate/footprint.h"
#include "analyzer/evaluate/symbols.h"

namespace lds {

/// Turns symbolic addresses into patterns, and counts how often each occurs.
class Recorder {
 public:
  Recorder(const EvaluationRequest& request, Budget& budget) : request_(request), budget_(budget) {}

  /// The global side of a copy.
  struct Source {
    Affine address;
    ActiveLanes fetching;
  };

  /// `address` is generic. Throws Split if it depends on a counted symbol in a way that changes the pattern.
  void record(unsigned index, const MemoryInstruction& instruction, const Affine& address, ActiveLanes active,
              const Symbols& symbols, const Source* source = nullptr);

  /// What is recorded during an attempt counts only if it is committed. Attempts nest.
  void begin_attempt() { attempts_.emplace_back(); }
  void commit_attempt();
  void drop_attempt() { attempts_.pop_back(); }
  void drop_all_attempts() { attempts_.resize(1); }

  /// The open attempt stands for this many iterations of a loop of unknown length: notes what each of them adds.
  void note_rates(std::uint64_t iterations);

  /// Hands over what has been counted, each count divided by `divisor`. Of open attempts, only the outermost counts:
  /// the others are unproved guesses about loops.
  Workload take_workload(std::uint64_t divisor);
  std::vector<Pattern> take_patterns();

  /// Of what has been committed.
  Traffic traffic() const { return attempts_.front().footprint.traffic(); }

  /// For RecordSequence: the executions since the last call.
  std::vector<Execution> take_sequence() { return std::exchange(sequence_, {}); }

  /// A figure for the address of an instruction, and one for its source if it is a copy.
  using Both = std::pair<std::int64_t, std::int64_t>;
  using Axes = llvm::SmallVector<std::pair<Both, std::uint64_t>, 5>;  ///< Steps and their counts.

 private:
  /// A pattern that recurs along some axes.
  struct Sweep {
    unsigned instruction = 0;
    Pattern pattern;
    Both periods;
    Axes axes;
  };

  struct Attempt {
    llvm::DenseMap<std::pair<unsigned, unsigned>, std::uint64_t> times;  ///< By instruction and pattern.
    std::map<std::tuple<unsigned, unsigned, unsigned>, double> rates;    ///< By those, and Rate::loops.
    Footprint footprint;
    std::vector<Sweep> put_off;
  };

  struct PatternHash {
    std::size_t operator()(const Pattern& pattern) const;
  };

  LaneMask lanes_in_space(const Affine& address, LaneMask lanes, const Symbols& symbols, Pattern& pattern) const;
  static void add_scatter(const Term& term, const Unknown& symbol, std::int64_t step, Pattern& pattern);
  void add_unknown_term(const Term& term, const Unknown& symbol, std::int64_t period, Pattern& pattern) const;
  void count_when_proved(Sweep sweep);
  void count(Sweep sweep);
  unsigned number_of(const Pattern& pattern);

  const EvaluationRequest& request_;
  Budget& budget_;
  std::unordered_map<Pattern, unsigned, PatternHash> patterns_;
  std::vector<Attempt> attempts_{1};
  std::vector<Execution> sequence_;
};

}  // namespace lds
