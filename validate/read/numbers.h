#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "validate/read/profile.h"
#include "validate/read/table.h"

namespace lds::validate {

/// Reads a table's numbers, as its locale writes them.
class NumberReader {
 public:
  explicit NumberReader(const Table& table);

  /// A counter's value, in its base unit. None if the cell is empty or "n/a". Throws InputError for any other text.
  std::optional<CounterValue> reading(const TableRow& row, std::size_t column, bool is_whole,
                                      std::string_view unit = "") const;

  /// A size, which must be positive and exact. None if there is no such column.
  std::optional<std::int64_t> size(const TableRow& row, std::optional<std::size_t> column) const;

 private:
  const Table& table_;
  char decimal_mark_ = 0;  ///< 0 if no cell shows it.
};

}  // namespace lds::validate
