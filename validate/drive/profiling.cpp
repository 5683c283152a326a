#include "validate/drive/profiling.h"

#include <fmt/ranges.h>

#include "support/input_error.h"
#include "support/text.h"
#include "validate/drive/rocprof.h"
#include "validate/drive/run_folder.h"
#include "validate/read/counters.h"
#include "validate/read/profile_reader.h"

namespace lds::validate {
namespace {

/// ncu's own messages are among its counters.
std::string messages_in(const Path& file) {
  std::string messages;
  for (const std::string& line : split(std::filesystem::exists(file) ? read_bytes(file) : "", '\n')) {
    if (line.starts_with("==") && !line.starts_with("==PROF==")) messages += line + "\n";
  }
  return messages;
}

void run_ncu(const GpuHost& host, CounterSet set, Command program, const Path& file) {
  std::vector<std::string_view> metrics;
  for (const std::string_view name : counters::nvidia_counts()) {
    if (set != CounterSet::single_wave || (name.starts_with("l1tex__data_") && contains(name, "_op_")))
      metrics.push_back(name);
  }
  if (set == CounterSet::report) {
    for (const counters::Metric& metric : counters::kMetrics) metrics.push_back(metric.on_nvidia);
  }
  program.words =
      ncu_options(file, fmt::format("{}", fmt::join(metrics, ","))) + host.profiler_options() + program.words;
  Finished run = host.run_profiler(program, std::nullopt);
  write_bytes(file.parent_path() / "profiler.log", run.errors);
  const std::string messages = messages_in(file);
  run.errors += messages;
  if (!run.succeeded() || contains(messages, "==ERROR==") || contains(messages, "No kernels were profiled"))
    throw host.failure_of(run);
}

}  // namespace

Words ncu_options(const Path& file, const std::string& metrics) {
  // Counts do not depend on the clocks, and times are wanted at the usual ones, so those are left alone.
  return split_words("--csv --page raw --print-units base --clock-control none --target-processes all") +
         Words{"--log-file", file.string(), "--metrics", metrics};
}

Path profile_program(const GpuHost& host, const std::string& chip, CounterSet set, const Command& program,
                     const Path& folder) {
  const Path counters = std::filesystem::absolute(counters_in(folder, host.vendor()));
  if (host.vendor() == Vendor::amd) {
    run_rocprof(host, chip, set, program, counters);
  } else {
    run_ncu(host, set, program, counters);
  }
  if (!std::filesystem::is_regular_file(counters) && counter_files_in(counters).empty()) {
    throw InputError(
        "the profiler wrote no counters to '{}'; check that the program launches a kernel, and with a launcher, that "
        "the GPU's node shares that folder",
        counters.string());
  }
  return counters_in(folder, host.vendor());
}

}  // namespace lds::validate
