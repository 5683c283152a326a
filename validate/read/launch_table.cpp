#include <regex>

#include <algorithm>
#include "support/input_error.h"
#include "support/text.h"
#include "validate/read/counters.h"
#include "validate/read/numbers.h"
#include "validate/read/profile_formats.h"

namespace lds::validate {
namespace {

using Column = std::optional<std::size_t>;

/// A wide table has a row for each launch, and a long one a row for each launch and counter.
struct Columns {
  explicit Columns(const TableRow& header)
      : is_nvidia(header.find({"Kernel Name"}).has_value()),
        name(header.find({"Kernel Name", "Kernel_Name", "KernelName"})),
        id(header.find({"Dispatch_Id", "Index", "ID"})),
        process(header.find({"Process ID", "Process_Id", "Pid"})),
        agent(header.find({"Agent_Id"})),
        capability(header.find({"CC"})),
        grid(header.find({"Grid Size", "Grid_Size", "grd"})),
        block(header.find({"Block Size", "Workgroup_Size", "wgr"})),
        counter(header.find({"Metric Name", "Counter_Name"})),
        unit(header.find({"Metric Unit"})),
        value(header.find({"Metric Value", "Counter_Value"})) {}

  bool is_nvidia;
  Column name, id, process, agent, capability, grid, block, counter, unit, value;

  bool is_long() const { return counter && value; }
};

class LaunchTableReader {
 public:
  LaunchTableReader(const Table& table, const Agents& agents)
      : table_(table), agents_(agents), columns_(table.header), numbers_(table) {
    for (std::size_t column = 0; column < table.header.cells.size() && !columns_.is_long(); ++column) {
      if (const auto known = counters::recognise(table.header.cells[column])) wide_.emplace_back(column, *known);
    }
  }

  Profile read() {
    for (const TableRow& row : table_.rows) {
      const bool is_remark = row.cells.size() == 1 && row.cells[0].find_first_not_of("0123456789") != std::string::npos;
      if (is_remark || row.cells == table_.header.cells) continue;
      check_width(row);
      if (!row.at(columns_.name).empty()) {
        add(row);
      } else if (columns_.is_nvidia && !columns_.is_long() && row.at(columns_.id).empty()) {
        units_ = row;
      } else if (starts_with_digit(row.at(columns_.id))) {
        throw InputError("{}:{}: this launch has no kernel name", table_.file, row.line);
      }
    }
    check_last_launch();
    return std::move(launches_);
  }

 private:
  static bool starts_with_digit(std::string_view cell) { return !cell.empty() && cell[0] >= '0' && cell[0] <= '9'; }

  void check_width(const TableRow& row) const {
    // ncu's columns for its rules come after the value, and rows without a rule stop short of them.
    table_.require_cells(row, columns_.is_nvidia && columns_.is_long() ? *columns_.value + 1 : table_.width());
    for (std::size_t column = table_.header.cells.size(); column < row.cells.size(); ++column) {
      if (row.cells[column].empty()) continue;
      throw InputError("{}:{}: this row has {} cells under a header of {}; a name or a number may have lost its quotes",
                       table_.file, row.line, row.cells.size(), table_.width());
    }
  }

  void add(const TableRow& row) {
    if (!columns_.is_long()) {
      MeasuredLaunch& launch = launches_.emplace_back(describe(row));
      for (const auto& [column, known] : wide_) {
        if (const auto reading = numbers_.reading(row, column, known.is_whole, units_.at(column)))
          launch.counters.emplace(known.name, *reading);
      }
      return;
    }
    const std::string key = fmt::format("{}/{}/{}/{}", row.at(columns_.process), row.at(columns_.agent),
                                        row.at(columns_.id), row.at(columns_.name));
    const auto [entry, is_new] = index_of_.try_emplace(key, launches_.size());
    if (is_new) launches_.push_back(describe(row));
    const auto known = counters::recognise(row.at(columns_.counter));
    if (!known) return;
    const auto reading = numbers_.reading(row, *columns_.value, known->is_whole, row.at(columns_.unit));
    if (!reading) return;
    // ncu repeats a metric in each section that shows it. rocprofv3 may give a row to each unit of the chip, and may
    // give the same count again under a name that ends in _sum, so only rows with the same spelling are added up.
    CounterValue& sum = sums_[{entry->second, std::string(row.at(columns_.counter))}];
    sum = columns_.is_nvidia ? *reading : sum + *reading;
    launches_[entry->second].counters[std::string(known->name)] = sum;
  }

  MeasuredLaunch describe(const TableRow& row) const {
    MeasuredLaunch launch{std::string(row.at(columns_.id)), std::string(row.at(columns_.name))};
    if (columns_.is_nvidia) {
      launch.grid = shape_at(row, columns_.grid);
      launch.block = shape_at(row, columns_.block);
      if (launch.grid) launch.blocks = volume(*launch.grid);
      if (launch.block) launch.threads = volume(*launch.block);
      launch.chip = chip_of_capability(std::string(row.at(columns_.capability)));
      return launch;
    }
    launch.vendor = Vendor::amd;
    launch.threads = numbers_.size(row, columns_.block);
    const auto work_items = numbers_.size(row, columns_.grid);
    if (work_items && launch.threads) launch.blocks = (*work_items + *launch.threads - 1) / *launch.threads;
    const std::string_view agent = row.at(columns_.agent);
    const auto chip = agents_.find(std::string(agent.substr(agent.find(' ') + 1)));
    if (chip != agents_.end()) launch.chip = chip->second;
    return launch;
  }

  /// A spreadsheet makes 9 or 9,0 of 9.0.
  static std::string chip_of_capability(const std::string& capability) {
    static const std::regex kCapability("([0-9]{1,2})(?:[.,]([0-9])0*)?");
    std::smatch parts;
    if (capability.size() > 16 || !std::regex_match(capability, parts, kCapability)) return "";
    return "sm_" + parts.str(1) + (parts[2].matched ? parts.str(2) : "0");
  }

  std::optional<Dim3> shape_at(const TableRow& row, Column column) const {
    if (!column) return std::nullopt;
    static const std::regex kShape(R"(\( *([1-9][0-9]{0,9}) *[,;] *([1-9][0-9]{0,4}) *[,;] *([1-9][0-9]{0,4}) *\))");
    const std::string cell(row.at(column).substr(0, 64));
    std::smatch axes;
    if (!std::regex_match(cell, axes, kShape) ||
        std::stod(axes.str(1)) * std::stod(axes.str(2)) * std::stod(axes.str(3)) > 0x1p62)
      throw InputError("{}:{}: '{}' is no shape such as (32, 8, 1)", table_.file, row.line, cell);
    return Dim3{std::stoll(axes.str(1)), std::stoll(axes.str(2)), std::stoll(axes.str(3))};
  }

  /// A long table that was cut between two rows shows it only so.
  void check_last_launch() const {
    if (!columns_.is_long() || launches_.size() < 2) return;
    const MeasuredLaunch& last = launches_.back();
    const MeasuredLaunch& before = launches_[launches_.size() - 2];
    const auto rows_of = [&](const MeasuredLaunch& launch) {
      return std::ranges::count_if(table_.rows, [&](const TableRow& row) { return row.at(columns_.id) == launch.id; });
    };
    if (last.counters.size() < before.counters.size() && rows_of(last) < rows_of(before)) {
      throw InputError(
          "{}:{}: the last launch has {} of the {} counters of the one before, so the file was cut short; "
          "save it again",
          table_.file, table_.rows.back().line, last.counters.size(), before.counters.size());
    }
  }

  const Table& table_;
  const Agents& agents_;
  Columns columns_;
  NumberReader numbers_;
  std::vector<std::pair<std::size_t, counters::Known>> wide_;
  TableRow units_;
  std::map<std::string, std::size_t> index_of_;
  std::map<std::pair<std::size_t, std::string>, CounterValue> sums_;  ///< By launch and by spelling.
  Profile launches_;
};

}  // namespace

bool starts_launch_table(const TableRow& header) {
  const Columns columns(header);
  return columns.name && columns.id;
}

Profile read_launch_table(const Table& table, const Agents& agents) { return LaunchTableReader(table, agents).read(); }

}  // namespace lds::validate
