#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analyzer/evaluate/access_profile.h"
#include "analyzer/evaluate/affine.h"

namespace lds {

/// A request to whoever made a counted symbol: evaluate again, on parts of its range.
/// It is thrown when a value that needs it reaches an address or a branch.
struct Split {
  SymbolId symbol = 0;
  std::uint64_t cut = 1;      ///< The values below this can be taken together.
  std::uint64_t modulus = 0;  ///< If not 0, it is better to take each residue by itself.
};

/// A counted symbol runs through 0 to count - 1, the same in all lanes: a block index or an iteration.
/// One evaluation stands for all its values. An open symbol is any one value that is not known.
struct Symbol {
  std::uint64_t count = 0;      ///< 0 if open.
  bool is_iteration = false;    ///< Counted by a loop, not by the grid.
  bool is_alternative = false;  ///< Counted, but the launch takes only some of its values.
  bool varies = false;          ///< Each lane has its own.
  bool is_size = false;         ///< Indices are presumed to stay below it.
  bool is_allocation = false;   ///< Where a buffer in global memory starts.
  Cause cause;
  std::optional<Split> pending;  ///< What would make it known.
  bool has_shrunk = false;       ///< A size that a loop has divided, so that no index can be presumed to stay below it.
  std::uint64_t values = 0;      ///< If not 0, an open symbol is less than this, and not negative.
  unsigned buffer = 0;           ///< Of an allocation: its parameter.

  bool is_unknown() const { return count == 0; }
};

class Symbols {
 public:
  const Symbol& operator[](SymbolId id) const { return table_[id]; }
  Symbol& operator[](SymbolId id) { return table_[id]; }
  std::size_t size() const { return table_.size(); }

  SymbolId add(const Symbol& symbol) {
    table_.push_back(symbol);
    if (!symbol.is_unknown()) counted_.push_back(table_.size() - 1);
    return table_.size() - 1;
  }

  /// Those whose values the evaluation now stands for, outermost first.
  const std::vector<SymbolId>& counted() const { return counted_; }

  /// Ends the innermost counted symbol. What still mentions it means some one of its values.
  void retire(const Cause& cause) {
    table_[counted_.back()] = {.cause = cause};
    counted_.pop_back();
  }

  /// The split that would make more of `value` known in `active`, if there is one.
  std::optional<Split> pending(const Affine& value, LaneMask active) const {
    for (const Term& term : value.terms) {
      const std::optional<Split>& split = table_[term.symbol].pending;
      if (split && !table_[split->symbol].is_unknown() && term.factor.nonzero(active) != 0) return split;
    }
    return std::nullopt;
  }

  void raise_pending(const Affine& value, LaneMask active) const {
    if (const std::optional<Split> split = pending(value, active)) throw Split(*split);
  }

 private:
  std::vector<Symbol> table_;
  std::vector<SymbolId> counted_;
};

}  // namespace lds
