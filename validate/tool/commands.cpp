#include "validate/tool/commands.h"

#include <algorithm>

#include "model/hardware/catalog.h"
#include "support/input_error.h"
#include "support/text.h"

namespace lds::validate {

ExitStatus run(std::span<const std::string> arguments, const Streams& streams) {
  try {
    const Options options = parse_options(arguments);
    switch (options.task) {
      case Task::ladder: return run_ladder(options, streams);
      case Task::run: return run_program(options, streams);
      case Task::try_edits: return try_edits(options, streams);
      case Task::compare: return compare_files(options, streams);
      case Task::probe: return run_probe(options, streams);
      case Task::report: return write_report(options, streams);
      case Task::version: streams.output << "lds-validate " LDS_VERSION "\n"; break;
      case Task::help: streams.output << usage(); break;
    }
    return ExitStatus::agrees;
  } catch (const std::exception& error) {
    streams.output.flush();
    streams.errors << "lds-validate: error: " << printable(error.what()) << '\n';
    return ExitStatus::failure;
  }
}

ExitStatus status_of(const Comparison& comparison) {
  if (const std::optional<std::string> failure = comparison.failure()) throw InputError("{}", *failure);
  return comparison.count(Verdict::differs) != 0 ? ExitStatus::differs : ExitStatus::agrees;
}

GpuHost find_host(const Options& options, const Streams& streams, std::span<const KernelPrediction> predictions) {
  std::optional<Vendor> likely = predictions.empty() ? std::nullopt : vendor_of(predictions[0].architecture);
  if (!options.host.architecture.empty()) likely = find_architecture(options.host.architecture).vendor;
  return {options.host, likely, [streams](const std::string& message) { streams.progress(printable(message)); }};
}

std::string architecture_of(const GpuHost& host, const Streams& streams,
                            std::span<const KernelPrediction> predictions) {
  if (std::optional<std::string> asked = host.architecture()) return *asked;
  const auto predicted = std::ranges::find(predictions, host.vendor(),
                                           [](const KernelPrediction& p) { return vendor_of(p.architecture); });
  const char* usual = host.vendor() == Vendor::amd ? "gfx942" : "sm_90";
  std::string guess = predicted != predictions.end() ? predicted->architecture : usual;
  streams.progress(
      fmt::format("the driver's tools do not name the GPU, so it is taken as {}; if it is not, give --arch", guess));
  return guess;
}

}  // namespace lds::validate
