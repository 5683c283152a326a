#pragma once

#include <llvm/ADT/DenseMap.h>

#include <map>
#include <vector>

#include "analyzer/evaluate/affine.h"
#include "analyzer/evaluate/budget.h"
#include "analyzer/evaluate/evaluation.h"
#include "analyzer/evaluate/symbols.h"

namespace lds {

/// Turns symbolic addresses into patterns, and counts how often each occurs.
class Recorder {
 public:
  Recorder(const EvaluationRequest& request, Budget& budget) : request_(request), budget_(budget) {}

  /// `address` is generic. Throws Split if it depends on a counted symbol in a way that changes the pattern.
  void record(unsigned index, const MemoryInstruction& instruction, const Affine& address, Presence presence,
              const Symbols& symbols);

  /// What is recorded during an attempt counts only if it is committed. Attempts nest.
  void begin_attempt() { attempts_.emplace_back(); }
  void commit_attempt();
  void drop_attempt() { attempts_.pop_back(); }

  /// Hands over what has been counted, each count divided by `divisor`. Of open attempts, only the outermost counts:
  /// the others are unproved guesses about loops.
  std::vector<Execution> take_executions(std::uint64_t divisor);
  std::vector<Pattern> take_patterns();

 private:
  LaneMask lanes_in_space(const Affine& address, LaneMask lanes, const Symbols& symbols, Pattern& pattern) const;
  void absorb_open_term(const Term& term, const Symbol& symbol, std::int64_t period, Pattern& pattern) const;
  unsigned number_of(const Pattern& pattern);

  const EvaluationRequest& request_;
  Budget& budget_;
  std::map<Pattern, unsigned> patterns_;
  /// Times, by instruction and pattern.
  std::vector<llvm::DenseMap<std::pair<unsigned, unsigned>, std::uint64_t>> attempts_{1};
};

}  // namespace lds
