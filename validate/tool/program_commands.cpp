#include "model/hardware/catalog.h"
#include "model/prediction/prediction_json.h"
#include "support/input_error.h"
#include "support/text.h"
#include "validate/drive/profiling.h"
#include "validate/drive/run_folder.h"
#include "validate/drive/toolchain.h"
#include "validate/read/profile_reader.h"
#include "validate/tool/commands.h"

namespace lds::validate {
namespace {

std::vector<KernelPrediction> kernels_in(const std::string& json, const Path& file) {
  std::vector<KernelPrediction> kernels = parse_predictions(decode_text(json), file.string());
  if (kernels.empty()) throw InputError("'{}' has no kernel; check what lds-lint says of the source", file.string());
  return kernels;
}

/// `chip` is for a file that does not name its own.
ExitStatus compare_and_print(std::span<const KernelPrediction> predictions, Profile profile, const std::string& chip,
                             const Streams& streams) {
  for (MeasuredLaunch& launch : profile) {
    if (launch.chip.empty()) launch.chip = chip;
  }
  const Comparison comparison = compare(predictions, std::move(profile));
  streams.output << to_text(comparison);
  return status_of(comparison);
}

/// Predictions that were made elsewhere may be checked on a chip that has no rules here.
Architecture target_named(const std::string& architecture) {
  if (vendor_of(architecture) && !contains(architecture, "."))
    return {.name = chip_of(architecture), .compile_as = chip_of(architecture)};
  return find_architecture(architecture);
}

}  // namespace

Words sources_of(const Options& options) {
  if (!options.sources.empty()) return options.sources;
  const Path program = options.program.at(0);
  for (const Path& stem : {program, program.filename()}) {
    for (const char* extension : {".cu", ".hip", ".cpp"}) {
      if (std::filesystem::is_regular_file(stem.string() + extension)) return {stem.string() + extension};
    }
  }
  throw InputError(
      "there is no {0}.cu, {0}.hip or {0}.cpp to predict from; name the source with --source, or give the JSON of "
      "lds-lint with --predictions",
      program.string());
}

ExitStatus compare_files(const Options& options, const Streams& streams) {
  const std::vector<KernelPrediction> predictions = kernels_in(read_bytes(options.predictions), options.predictions);
  const std::string& architecture = options.host.architecture;
  return compare_and_print(predictions, read_profile(options.counters),
                           architecture.empty() ? "" : find_architecture(architecture).name, streams);
}

ExitStatus run_program(const Options& options, const Streams& streams) {
  if (options.host.launcher.empty() && !find_program(options.program.at(0)))
    throw InputError("cannot run '{}': there is no such program, or it is not executable", options.program[0]);
  const bool predicts = options.predictions.empty();
  const Words sources = predicts ? sources_of(options) : Words();
  std::string json = predicts ? "" : read_bytes(options.predictions);
  const auto given = predicts ? std::vector<KernelPrediction>() : kernels_in(json, options.predictions);
  const GpuHost host = find_host(options, streams, given);
  const std::string architecture = architecture_of(host, streams, given);
  if (predicts)
    json =
        predict(Words{"--arch", architecture} + options.lint_options + sources + Words{"--"} + options.compiler_flags);
  const std::vector<KernelPrediction> predictions = predicts ? kernels_in(json, sources[0]) : given;

  RunFolder folder = RunFolder::create(options.folder, "lds-run");
  const Architecture target = target_named(architecture);
  folder.seal({target.name, "predictions.json"}, json);
  streams.progress(fmt::format("the predictions are in {}, with SHA-256 {}",
                               (folder.path() / "predictions.json").string(), folder.record().predictions_sha256));
  const Path counters =
      profile_program(host, target.compile_as, CounterSet::verdict, {options.program, {}, true}, folder.path());
  folder.sealed_predictions();
  return compare_and_print(predictions, read_profile(std::array{counters}), target.name, streams);
}

}  // namespace lds::validate
