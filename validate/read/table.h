#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lds::validate {

struct TableRow {
  unsigned line = 0;
  std::vector<std::string> cells;  ///< Trimmed, and without quotes.

  /// The first cell with one of the names, in any case.
  std::optional<std::size_t> find(std::initializer_list<std::string_view> names) const;

  /// Empty if there is no such column, or the row ends before it.
  std::string_view at(std::optional<std::size_t> column) const;
};

/// The rows of a CSV file from its header on, without empty ones and a profiler's log lines.
struct Table {
  std::string file;
  char delimiter = ',';
  TableRow header;
  std::vector<TableRow> rows;

  /// Throws InputError unless the row has at least this many cells.
  void require_cells(const TableRow& row, std::size_t count) const;

  /// The header's cells, less the empty ones at its end.
  std::size_t width() const;
};

/// Looks for a header that is delimited by commas, semicolons, tabs or bars. Throws InputError if a quote stays open.
std::optional<Table> find_table(std::string_view text, const std::string& file,
                                const std::function<bool(const TableRow&)>& is_header);

}  // namespace lds::validate
