#include "validate/probe/readings.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "support/input_error.h"
#include "support/text.h"
#include "validate/read/counters.h"
#include "validate/read/numbers.h"

namespace lds::validate {
namespace {

constexpr std::string_view kFormat = "1";

std::string cells_of(const std::optional<TrialCost>& cost) {
  return cost ? fmt::format("{}\t{}", cost->cycles, cost->conflicts) : "-\t-";
}

ProbeTrial read_trial(const Table& table, const TableRow& row, const NumberReader& numbers) {
  table.require_cells(row, table.width());
  const auto column = [&](std::string_view name) {
    const auto found = table.header.find({name});
    if (!found) throw InputError("{}:{}: the column '{}' is missing", table.file, table.header.line, name);
    return *found;
  };
  if (row.at(column("format")) != kFormat)
    throw InputError("{}:{}: it has format {}, and this version reads {}", table.file, row.line,
                     row.at(column("format")), kFormat);
  const auto* operation = std::ranges::find(kOperationNames, row.at(column("operation")));
  const std::int64_t bytes = numbers.size(row, column("bytes")).value_or(0);
  if (operation == kOperationNames.end() || bytes > 16)
    throw InputError("{}:{}: '{}' of {} bytes is no instruction", table.file, row.line, row.at(column("operation")),
                     bytes);

  ProbeTrial trial{{static_cast<Operation>(operation - kOperationNames.begin()), static_cast<unsigned>(bytes)},
                   std::string(row.at(column("pattern")))};
  if (operation->starts_with("matrix")) trial.shape.matrices = 4;
  std::istringstream offsets{std::string(row.at(column("offsets")))};
  for (std::int64_t offset = 0; offsets >> offset;) trial.offsets.push_back(offset);
  if (!offsets.eof() || (trial.offsets.size() != 32 && trial.offsets.size() != kMaxLanes))
    throw InputError("{}:{}: 'offsets' must be a number for each of 32 or 64 lanes", table.file, row.line);
  const auto cycles = numbers.reading(row, column("cycles"), false);
  const auto conflicts = numbers.reading(row, column("conflicts"), false);
  if (cycles && conflicts) trial.measured = {cycles->value, conflicts->value};
  return trial;
}

}  // namespace

void take_readings(const Profile& profile, std::vector<ProbeTrial>& trials) {
  std::vector<const MeasuredLaunch*> launches;
  for (const MeasuredLaunch& launch : profile) {
    if (contains(launch.name, "probe_")) launches.push_back(&launch);
  }
  if (launches.size() != trials.size())
    throw InputError("the profiler saw {} of the probe's {} launches; run it again", launches.size(), trials.size());
  // rocprofv3 need not write them in order.
  std::ranges::sort(launches, {},
                    [](const MeasuredLaunch* launch) { return std::pair(launch->id.size(), launch->id); });
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const MeasuredLaunch& launch = *launches[i];
    const bool is_amd = launch.vendor == Vendor::amd;
    const auto kind = static_cast<std::size_t>(trials[i].shape.kind());
    const auto cycles = launch.counter(is_amd ? counters::kAmdCycles : counters::kHardwareCycles.at(kind));
    const auto conflicts = launch.counter(is_amd ? counters::kAmdConflicts : counters::kHardwareConflicts.at(kind));
    // No instruction takes no cycle: that is a counter that is stuck.
    if (cycles && conflicts && cycles->value != 0)
      trials[i].measured = {cycles->value / kProbeRepeats, conflicts->value / kProbeRepeats};
  }
}

std::string to_readings_file(const std::vector<ProbeTrial>& trials, const std::string& architecture) {
  std::string text =
      "format\tarchitecture\toperation\tbytes\tpattern\tpredicted_cycles\tpredicted_"
      "conflicts\tcycles\tconflicts\toffsets\n";
  for (const ProbeTrial& trial : trials) {
    text += fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\n", kFormat, architecture, name_of(trial.shape.operation),
                        trial.shape.bytes, trial.pattern, cells_of(trial.predicted), cells_of(trial.measured),
                        fmt::join(trial.offsets, " "));
  }
  return text;
}

Readings parse_readings_file(std::string_view text, const std::string& file) {
  const std::optional<Table> table =
      find_table(text, file, [](const TableRow& row) { return row.find({"offsets"}).has_value(); });
  if (!table || table->rows.empty()) throw InputError("'{}' is not the probe.tsv of `lds-validate probe`", file);
  const NumberReader numbers(*table);
  Readings readings{std::string(table->rows[0].at(table->header.find({"architecture"})))};
  for (const TableRow& row : table->rows) readings.trials.push_back(read_trial(*table, row, numbers));
  return readings;
}

}  // namespace lds::validate
