#include "validate/drive/kernel_times.h"

#include "validate/compare/kernel_name.h"
#include "validate/drive/profiling.h"
#include "validate/read/numbers.h"
#include "validate/read/table.h"

namespace lds::validate {
namespace {

constexpr std::string_view kDuration = "gpu__time_duration.sum";
constexpr double kPatientSeconds = 3600;

/// Nsight Compute gives a duration, and rocprofv3 two timestamps. Those have more digits than a double does.
void add_times(const Path& file, KernelTimes& times) {
  const auto name_in = [](const TableRow& header) { return header.find({"Kernel Name", "Kernel_Name"}); };
  const std::optional<Table> table = find_table(decode_text(read_bytes(file)), file.string(),
                                                [&](const TableRow& row) { return name_in(row).has_value(); });
  if (!table) return;
  const NumberReader numbers(*table);
  const std::optional<std::size_t> duration = table->header.find({kDuration});
  for (const TableRow& row : table->rows) {
    const std::string_view name = row.at(name_in(table->header));
    if (name.empty()) continue;
    const auto stamp = [&](std::string_view column) {
      return std::strtoull(std::string(row.at(table->header.find({column}))).c_str(), nullptr, 10);
    };
    times[KernelName(name).qualified] +=
        duration ? numbers.reading(row, *duration, /*is_whole=*/true).value_or(CounterValue()).value
                 : static_cast<double>(stamp("End_Timestamp") - stamp("Start_Timestamp"));
  }
}

}  // namespace

KernelTimes time_kernels(const GpuHost& host, Command program, const Path& stem) {
  const bool is_amd = host.vendor() == Vendor::amd;
  const Path result = std::filesystem::absolute(is_amd ? stem : Path(stem.string() + ".csv"));
  program.words = is_amd ? Words{"--kernel-trace", "--output-format", "csv", "-d", result.string()} +
                               host.profiler_options() + Words{"--"} + program.words
                         : ncu_options(result, std::string(kDuration)) + host.profiler_options() + program.words;
  const Finished run = host.run_profiler(program, is_amd ? std::optional(kPatientSeconds) : std::nullopt);
  if (!run.succeeded()) throw host.failure_of(run);

  KernelTimes times;
  if (std::filesystem::is_regular_file(result)) add_times(result, times);
  if (std::filesystem::is_directory(result)) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(result)) {
      if (entry.path().string().ends_with("kernel_trace.csv")) add_times(entry.path(), times);
    }
  }
  if (times.empty())
    throw InputError("the profiler wrote no times to '{}'; check that the program launches a kernel", result.string());
  return times;
}

}  // namespace lds::validate
