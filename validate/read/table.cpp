#include "validate/read/table.h"

#include <algorithm>

#include "support/input_error.h"
#include "support/text.h"

namespace lds::validate {
namespace {

std::string tidied(std::string cell) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  for (std::size_t at = 0; (at = cell.find(kNoBreakSpace, at)) != std::string::npos;)
    cell.replace(at, kNoBreakSpace.size(), " ");
  return std::string(trimmed(cell));
}

class RowScanner {
 public:
  RowScanner(std::string_view text, char delimiter, unsigned line) : text_(text), delimiter_(delimiter), line_(line) {}

  bool is_done() const { return text_.empty(); }
  unsigned line() const { return line_; }
  std::string_view rest() const { return text_; }

  std::string_view take_line() {
    const std::string_view taken = text_.substr(0, text_.find_first_of("\r\n"));
    text_.remove_prefix(taken.size());
    text_.remove_prefix(text_.starts_with("\r\n") ? 2 : std::min<std::size_t>(text_.size(), 1));
    ++line_;
    return taken;
  }

  /// None if the text ends within quotes.
  std::optional<TableRow> take_row() {
    TableRow row{line_, {""}};
    bool in_quotes = false;
    for (; !text_.empty() && (in_quotes || (text_[0] != '\n' && text_[0] != '\r')); text_.remove_prefix(1)) {
      std::string& cell = row.cells.back();
      if (in_quotes && text_.starts_with("\"\"")) {
        cell += '"';
        text_.remove_prefix(1);
      } else if (text_[0] == '"' && (in_quotes || trimmed(cell).empty())) {
        in_quotes = !in_quotes;
      } else if (text_[0] == delimiter_ && !in_quotes) {
        row.cells.emplace_back();
      } else {
        cell += text_[0];
        line_ += text_[0] == '\n' ? 1 : 0;
      }
    }
    if (in_quotes) return std::nullopt;
    take_line();
    for (std::string& cell : row.cells) cell = tidied(std::move(cell));
    return row;
  }

 private:
  std::string_view text_;
  char delimiter_;
  unsigned line_;
};

void read_rows(RowScanner scanner, Table& table) {
  while (!scanner.is_done()) {
    if (scanner.rest().starts_with("==") || scanner.rest().starts_with("# ")) {
      scanner.take_line();
      continue;
    }
    const unsigned line = scanner.line();
    std::optional<TableRow> row = scanner.take_row();
    if (!row)
      throw InputError("{}:{}: the file ends within quotes, so it was cut short; save it again", table.file, line);
    if (!std::ranges::all_of(row->cells, &std::string::empty)) table.rows.push_back(std::move(*row));
  }
}

}  // namespace

std::optional<std::size_t> TableRow::find(std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) {
    const auto found = std::ranges::find(cells, lower_case(name), lower_case);
    if (found != cells.end()) return found - cells.begin();
  }
  return std::nullopt;
}

std::string_view TableRow::at(std::optional<std::size_t> column) const {
  return column && *column < cells.size() ? std::string_view(cells[*column]) : std::string_view();
}

void Table::require_cells(const TableRow& row, std::size_t count) const {
  if (row.cells.size() < count) {
    throw InputError("{}:{}: this row has {} of {} cells, so the file was cut short or damaged; save it again", file,
                     row.line, row.cells.size(), count);
  }
}

std::size_t Table::width() const {
  std::size_t count = header.cells.size();
  while (count > 0 && header.cells[count - 1].empty()) --count;
  return count;
}

std::optional<Table> find_table(std::string_view text, const std::string& file,
                                const std::function<bool(const TableRow&)>& is_header) {
  // What stands above the header need not be CSV, so each line is tried by itself.
  for (RowScanner lines(text, ',', 1); !lines.is_done();) {
    const unsigned number = lines.line();
    const std::string_view line = lines.take_line();
    for (const char delimiter : {',', ';', '\t', '|'}) {
      std::optional<TableRow> header = RowScanner(line, delimiter, number).take_row();
      if (!header || header->cells.size() < 2 || !is_header(*header)) continue;
      Table table{file, delimiter, std::move(*header)};
      read_rows(RowScanner(lines.rest(), delimiter, lines.line()), table);
      return table;
    }
  }
  return std::nullopt;
}

}  // namespace lds::validate
