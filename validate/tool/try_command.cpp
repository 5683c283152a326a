#include "model/hardware/catalog.h"
#include "support/text.h"
#include "validate/drive/profiling.h"
#include "validate/drive/run_folder.h"
#include "validate/drive/sha256.h"
#include "validate/read/profile_reader.h"
#include "validate/tool/commands.h"
#include "validate/try/verdict.h"

namespace lds::validate {
namespace {

/// The original program or the edited one, in its copy of the project.
class Version {
 public:
  Version(const Path& folder, const std::string& name, const Options& options, const GpuHost& host)
      : name_(name), copy_(folder / name), results_(folder / (name + "-results")), options_(options), host_(host) {}

  void build() const {
    const Finished run = execute({{"/bin/sh", "-c", options_.build}, copy_});
    if (!run.succeeded())
      throw InputError("the build of the {} program in '{}' {}", name_, copy_.string(), run.describe());
    if (!find_program((copy_ / options_.program.front()).string()) && contains(options_.program.front(), "/"))
      throw InputError("the build has made no program '{}' in '{}'", options_.program.front(), copy_.string());
    std::filesystem::remove_all(results_);
    std::filesystem::create_directories(results_);
  }

  /// An edited program that fails has only made another output.
  ProgramOutput run(bool must_succeed) const {
    for (const std::string& file : options_.outputs) std::filesystem::remove(copy_ / file);
    const Finished run = host_.execute(command());
    if (must_succeed && !run.succeeded()) throw InputError("the {} program {}", name_, run.describe());
    ProgramOutput output{run.succeeded() ? run.output : run.output + "\n" + run.describe()};
    for (const std::string& file : options_.outputs)
      output.file_hashes[file] =
          must_succeed || std::filesystem::exists(copy_ / file) ? sha256(read_bytes(copy_ / file)) : "";
    write_bytes(results_ / "output.txt", output.printed);
    return output;
  }

  void add_times(Measurements& measured) const {
    measured.times.push_back(
        time_kernels(host_, command(), results_ / fmt::format("times-{}", measured.times.size() + 1)));
  }

  Comparison count(std::span<const KernelPrediction> predictions) const {
    const std::string chip = chip_of(predictions.front().architecture);
    Profile profile = read_profile(std::array{profile_program(host_, chip, CounterSet::verdict, command(), results_)});
    for (MeasuredLaunch& launch : profile) {
      if (launch.chip.empty()) launch.chip = chip;
    }
    Comparison comparison = compare(predictions, std::move(profile));
    write_bytes(results_ / "comparison.txt", to_text(comparison));
    if (const std::optional<std::string> failure = comparison.failure()) throw InputError("{}", *failure);
    return comparison;
  }

 private:
  /// A program that is named by its path is the copy's own.
  Command command() const {
    Words words = options_.program;
    if (contains(words.front(), "/"))
      words.front() = std::filesystem::absolute(copy_ / words.front()).lexically_normal();
    return {words, copy_};
  }

  std::string name_;
  Path copy_;
  Path results_;
  const Options& options_;
  const GpuHost& host_;
};

ExitStatus measure(const EditPlan& plan, const Path& folder, const GpuHost& host, const Options& options,
                   const Streams& streams) {
  const Version original(folder, "original", options, host);
  const Version edited(folder, "edited", options, host);
  streams.progress("building the original and the edited program");
  original.build();
  edited.build();
  streams.progress("comparing their outputs");
  const ProgramOutput first = original.run(/*must_succeed=*/true);
  const ProgramOutput again = original.run(/*must_succeed=*/true);
  const OutputVerdict output = compare_outputs(first, again, edited.run(/*must_succeed=*/false), options.ignored);

  Measurements before;
  Measurements after;
  if (output.kind != OutputVerdict::Kind::differs) {
    streams.progress("timing their kernels");
    // They take turns, so that a clock that drifts affects both alike.
    for (unsigned run = 0; run < options.runs; ++run) {
      original.add_times(before);
      edited.add_times(after);
    }
    streams.progress("reading their counters");
    before.counters = original.count(plan.before);
    after.counters = edited.count(plan.after);
  }
  const TryResult result = judge_edits(plan, before, after, output, folder);
  streams.output << result.text;
  return result.has_fault ? ExitStatus::differs : ExitStatus::agrees;
}

/// Only a relative path leads into the copy.
void check_paths(const Options& options) {
  const Words program =
      options.program.empty() || !contains(options.program.front(), "/") ? Words() : Words{options.program.front()};
  for (const Path path : options.sources + options.outputs + program) {
    if (path.is_absolute() || *path.lexically_normal().begin() == "..")
      throw InputError("`try` works in a copy of the present folder, so '{}' must be a relative path within that",
                       path.string());
  }
}

}  // namespace

ExitStatus try_edits(const Options& options, const Streams& streams) {
  check_paths(options);
  const bool has_plan = !options.predictions.empty();
  const Words sources = has_plan ? Words() : sources_of(options);
  EditPlan plan = has_plan ? read_plan(options.predictions) : EditPlan();
  const std::optional<GpuHost> host =
      options.only_predicts ? std::nullopt : std::optional(find_host(options, streams, plan.before));
  const Path folder = has_plan ? options.predictions : RunFolder::create(options.folder, "lds-try").path();
  if (!has_plan) {
    const std::string architecture = host ? architecture_of(*host, streams) : options.host.architecture;
    streams.progress(fmt::format("copying this folder to {}, and editing the copy", folder.string()));
    plan = make_plan(
        {".", Words{"--arch", architecture} + options.lint_options + sources + Words{"--"} + options.compiler_flags},
        folder);
  }
  if (plan.edits.empty()) {
    streams.output
        << (std::ranges::count(options.lint_options, "--unsafe-fixes") != 0 || has_plan
                ? "lds-lint offers no edit, so there is nothing to try\n"
                : "lds-lint offers no safe edit, so there is nothing to try; --unsafe-fixes tries the others too\n");
    return ExitStatus::agrees;
  }
  if (host) return measure(plan, folder, *host, options, streams);
  streams.output << printable(fmt::format("{} made in {}; on the GPU's host, go on with `try --predictions {}`\n",
                                          counted(plan.edits.size(), "edit is", "edits are"),
                                          (folder / "edited").string(), folder.string()));
  return ExitStatus::agrees;
}

}  // namespace lds::validate
