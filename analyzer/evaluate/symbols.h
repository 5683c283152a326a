#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "analyzer/evaluate/access_profile.h"
#include "analyzer/evaluate/affine.h"
#include "support/check.h"

namespace lds {

/// A request to whoever made a counted symbol: evaluate again, on parts of its range.
/// It is thrown when a value that needs it reaches an address or a branch.
struct Split {
  SymbolId symbol = 0;
  std::uint64_t cut = 1;      ///< The values below this can be taken together.
  std::uint64_t modulus = 0;  ///< If not 0, it is better to take each residue by itself.
};

/// A symbol that runs through 0 to count - 1, and is the same in all lanes: a block index or a loop's iteration. One
/// evaluation stands for all of its values.
struct Counted {
  std::uint64_t count = 1;
  bool is_iteration = false;    ///< A loop counts it, and not the grid.
  bool is_alternative = false;  ///< The grid is not known, so the launch may take only some of its values.
};

/// A symbol that stands for some one value that is not known, such as an argument or a value read from memory.
struct Unknown {
  bool varies = false;   ///< Each lane has a value of its own.
  bool is_size = false;  ///< It is taken as the size of a problem, so indices are presumed to stay below it.
  Cause cause;
  std::optional<Split> pending;    ///< The split of a counted symbol that would make it known, if one would.
  bool has_shrunk = false;         ///< It is a size that a loop has divided, so an index may well pass it.
  std::uint64_t values = 0;        ///< Unless this is 0, the symbol lies from 0 to values - 1.
  std::optional<unsigned> buffer;  ///< If it is the start of a buffer in global memory, the parameter that gives it.
};

using Symbol = std::variant<Counted, Unknown>;

/// The symbols of one wave's evaluation.
class Symbols {
 public:
  /// Each of these two is null if the symbol is of the other kind.
  const Counted* counted(SymbolId id) const { return std::get_if<Counted>(&table_[id]); }
  const Unknown* unknown(SymbolId id) const { return std::get_if<Unknown>(&table_[id]); }

  std::size_t size() const { return table_.size(); }

  SymbolId add(const Unknown& symbol) {
    table_.emplace_back(symbol);
    return table_.size() - 1;
  }

  SymbolId add_counted(const Counted& symbol) {
    check_invariant(symbol.count != 0, "a counted symbol has a value");
    table_.emplace_back(symbol);
    return live_.emplace_back(table_.size() - 1);
  }

  /// The counted symbols for whose values the evaluation now stands, outermost first.
  const std::vector<SymbolId>& live() const { return live_; }

  /// Ends the innermost counted symbol. A value that still mentions it then means some one of its values.
  void retire(const Cause& cause) {
    check_invariant(!live_.empty(), "there is a counted symbol to retire");
    table_[live_.back()] = Unknown{.cause = cause};
    live_.pop_back();
  }

  /// Says of the symbols from `first` on that they are no sizes. A remainder, for one, is small however large the
  /// problem is.
  void deny_sizes_from(SymbolId first) {
    for (SymbolId id = first; id < table_.size(); ++id) std::get<Unknown>(table_[id]).is_size = false;
  }

  /// The split that would make more of `value` known in the lanes `active`, if there is one.
  std::optional<Split> pending(const Affine& value, LaneMask active) const {
    for (const Term& term : value.terms) {
      const Unknown* symbol = unknown(term.symbol);
      if (symbol == nullptr || !symbol->pending || term.factor.nonzero(active) == 0) continue;
      if (counted(symbol->pending->symbol) != nullptr) return symbol->pending;
    }
    return std::nullopt;
  }

  void raise_pending(const Affine& value, LaneMask active) const {
    if (const std::optional<Split> split = pending(value, active)) throw Split(*split);
  }

 private:
  std::vector<Symbol> table_;
  std::vector<SymbolId> live_;
};

}  // namespace lds
