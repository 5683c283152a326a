#include <algorithm>

#include "support/input_error.h"
#include "support/text.h"
#include "validate/read/counters.h"
#include "validate/read/numbers.h"
#include "validate/read/profile_formats.h"

namespace lds::validate {
namespace {

/// The counter that sums each instruction's cycles. The source page does not tell cp.async.ca from .cg, which has none.
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kCounterOf = {{{"LDS", counters::kLoad},
                                                                                      {"LDSM", counters::kMatrixLoad},
                                                                                      {"STS", counters::kStore},
                                                                                      {"STSM", counters::kMatrixStore},
                                                                                      {"ATOMS", counters::kAtomic}}};

/// "LDS" of "@!P0 LDS.128 R4, [R2]".
std::string_view opcode_of(std::string_view instruction) {
  if (instruction.starts_with('@'))
    instruction = trimmed(instruction.substr(std::min(instruction.find(' '), instruction.size())));
  return instruction.substr(0, instruction.find_first_of(". "));
}

/// `rows` are a kernel's title, its header, and its instructions.
MeasuredLaunch read_kernel(const Table& table, std::span<const TableRow> rows, const NumberReader& numbers) {
  const TableRow& header = rows[std::min<std::size_t>(1, rows.size() - 1)];
  const auto source = header.find({"Source"});
  const auto cycles = header.find({"L1 Wavefronts Shared", counters::kCycles});
  const auto ideal = header.find({"L1 Wavefronts Shared Ideal", counters::kIdealCycles});
  const auto is_exit = [&](const TableRow& row) { return opcode_of(row.at(source)) == "EXIT"; };
  if (std::ranges::none_of(rows, is_exit)) {
    throw InputError(
        "{}:{}: this kernel's listing has no EXIT, so it was cut short or is no SASS; save it with "
        "`ncu --page source --print-source sass`",
        table.file, rows[0].line);
  }
  MeasuredLaunch launch{.name = rows[0].cells.at(1)};
  for (const TableRow& row : rows.subspan(2)) {
    table.require_cells(row, Table{.header = header}.width());
    if (!cycles || !ideal) continue;
    const auto add = [&](std::string_view counter, std::size_t column, bool counts) {
      CounterValue& sum = launch.counters[std::string(counter)];
      if (counts) sum = sum + numbers.reading(row, column, true).value_or(CounterValue());
    };
    add(counters::kCycles, *cycles, true);
    add(counters::kIdealCycles, *ideal, true);
    for (const auto& [opcode, counter] : kCounterOf) add(counter, *cycles, opcode_of(row.at(source)) == opcode);
  }
  return launch;
}

}  // namespace

bool starts_source_page(const TableRow& header) {
  return header.cells.size() >= 2 && header.find({"Kernel Name"}) == 0 && !starts_launch_table(header);
}

Profile read_source_page(const Table& table) {
  std::vector<TableRow> rows = {table.header};
  rows.insert(rows.end(), table.rows.begin(), table.rows.end());
  const NumberReader numbers(table);
  Profile launches;
  for (auto title = rows.begin(); title != rows.end();) {
    const auto next = std::find_if(title + 1, rows.end(), starts_source_page);
    launches.push_back(read_kernel(table, {title, next}, numbers));
    launches.back().id = std::to_string(launches.size() - 1);
    title = next;
  }
  return launches;
}

}  // namespace lds::validate
