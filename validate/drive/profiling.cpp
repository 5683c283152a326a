#include "validate/drive/profiling.h"

#include <fmt/ranges.h>

#include "support/input_error.h"
#include "support/text.h"
#include "validate/drive/run_folder.h"
#include "validate/read/counters.h"
#include "validate/read/diagnosis.h"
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

[[noreturn]] void fail(const std::string& profiler, const Finished& run) {
  const std::string name = Path(profiler).filename().string();
  throw InputError("{}\n{} {}",
                   diagnose(run.errors + run.output)
                       .value_or("the program or its profiler failed; check that the program runs by itself"),
                   name, run.describe());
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
  // Counts do not depend on the clocks, so those are left alone.
  program.words = Words{host.profiler(),
                        "--csv",
                        "--page",
                        "raw",
                        "--print-units",
                        "base",
                        "--clock-control",
                        "none",
                        "--target-processes",
                        "all",
                        "--log-file",
                        file.string(),
                        "--metrics",
                        fmt::format("{}", fmt::join(metrics, ","))} +
                  host.profiler_options() + program.words;
  Finished run = host.execute(program);
  write_bytes(file.parent_path() / "profiler.log", run.errors);
  const std::string messages = messages_in(file);
  run.errors += messages;
  if (!run.succeeded() || contains(messages, "==ERROR==") || contains(messages, "No kernels were profiled"))
    fail(host.profiler(), run);
}

/// rocprofv3 takes one pass at a time.
Finished run_rocprof_pass(const GpuHost& host, const Words& counter_names, Command program, const Path& folder,
                          const std::string& pass) {
  program.words = Words{host.profiler(), "--pmc"} + counter_names +
                  Words{"--output-format", "csv", "-d", (folder / pass).string(), "-o", "run"} +
                  host.profiler_options() + Words{"--"} + program.words;
  Finished run = host.execute(program);
  write_bytes(folder.parent_path() / (pass == "banks" ? "profiler.log" : "profiler-" + pass + ".log"), run.errors);
  return run;
}

bool is_readable(const Path& pass) {
  try {
    return !read_profile(std::array{pass}).empty();
  } catch (const InputError&) {
    return false;
  }
}

void run_rocprof(const GpuHost& host, const std::string& chip, CounterSet set, const Command& program,
                 const Path& folder) {
  Words banks = {std::string(counters::kAmdConflicts), std::string(counters::kAmdCycles)};
  if (chip.starts_with("gfx1")) {
    for (std::string& name : banks) name.insert(2, "C");
  }
  banks.emplace_back(counters::kAmdInstructions);
  const Finished run = run_rocprof_pass(host, banks, program, folder, "banks");
  if (!run.succeeded()) fail(host.profiler(), run);
  if (!std::filesystem::exists(folder / "banks")) {
    if (diagnose(run.errors)) fail(host.profiler(), run);
    return;
  }
  if (set != CounterSet::report) return;

  // Each chip and release has only some of the derived metrics, and the report does without the others.
  const auto try_pass = [&](const Words& names) {
    if (!run_rocprof_pass(host, names, program, folder, names[0]).succeeded() || !is_readable(folder / names[0]))
      std::filesystem::remove_all(folder / names[0]);
  };
  for (const counters::Metric& metric : counters::kMetrics) try_pass({std::string(metric.on_amd)});
  if (!chip.starts_with("gfx1"))
    try_pass({std::string(counters::kAmdCacheHits), std::string(counters::kAmdCacheMisses)});
}

}  // namespace

Path profile_program(const GpuHost& host, const std::string& chip, CounterSet set, const Command& program,
                     const Path& folder) {
  const Path counters = std::filesystem::absolute(counters_in(folder, host.vendor()));
  if (host.vendor() == Vendor::amd) {
    run_rocprof(host, chip, set, program, counters);
  } else {
    run_ncu(host, set, program, counters);
  }
  if (!std::filesystem::exists(counters)) {
    throw InputError(
        "the profiler wrote no counters to '{}'; check that the program launches a kernel, and with a launcher, that "
        "the GPU's node shares that folder",
        counters.string());
  }
  return counters_in(folder, host.vendor());
}

}  // namespace lds::validate
