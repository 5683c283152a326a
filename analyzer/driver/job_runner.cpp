#include "analyzer/driver/job_runner.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include "analyzer/cache/cache.h"
#include "analyzer/confirm/user_compiler.h"
#include "analyzer/driver/dumps.h"
#include "analyzer/driver/file_analysis.h"
#include "analyzer/driver/file_setting.h"
#include "analyzer/driver/serialised_types.h"
#include "analyzer/frontend/clang/clang_command.h"
#include "analyzer/project/compiled_file.h"
#include "analyzer/project/sdk.h"
#include "analyzer/worker/isolation.h"
#include "support/input_error.h"

namespace lds {
namespace {

/// Of the time that a job has, the user's compiler may run until this much is gone.
constexpr double kShareForCompiler = 0.8;

unsigned seconds_for(const Input& input, const LintOptions& options) {
  if (!options.workers.forks) return std::numeric_limits<int>::max();
  const ProcessLimits& limits = options.workers.limits;
  return is_confirmed(input, options) ? limits.seconds_with_compiler : limits.seconds;
}

unsigned cores_for_each(std::size_t tasks, const WorkerOptions& workers) {
  return workers.forks ? workers.limits.job_count() / tasks : 1;
}

std::string identity_of(const FileJob& job) {
  return to_bytes(job.job.index(), job.incoming) + std::visit([](const auto& kind) { return to_bytes(kind); }, job.job);
}

EditedTexts edits_read_by(const FileJob& job, const FileResult& result, const LintOptions& options) {
  EditedTexts edits = options.edited_texts;
  const std::string own = real_path(job.input->file.path);
  std::erase_if(
      edits, [&](const auto& edited) { return edited.first != own && !result.links.headers.contains(edited.first); });
  return edits;
}

/// All that a result depends on, but for the files that it reads and the programs that it runs. The bindings name every
/// field, so that a new one is not forgotten here.
std::string key_of(const FileJob& file_job, const LintOptions& options) {
  const auto& [input, job, incoming, recipes] = file_job;
  const auto& [architectures, takes_all_targets, headers, kernels, overrides, flags, evaluation, workers, confirms,
               compiler, ranks, finds_fixes, allows_unsafe_fixes, edits, baseline, own_files, cache, dumps,
               verifies_ir] = options;
  const auto& [file, is_named, own_flags, project, config] = *input;
  const auto& [folder, configured_targets, configured_flags, hints, thresholds, severities, exclusions,
               config_confirms] = *config;
  const auto of_file = std::tie(file, own_flags, configured_targets, hints, thresholds);
  const std::string of_job = identity_of(file_job) + to_bytes(recipes);
  const auto of_run =
      std::tie(architectures, takes_all_targets, headers, flags, kernels, overrides, evaluation, edits, verifies_ir);
  const CompileFlags all_flags = combine(own_flags, flags);
  return to_bytes(of_file, of_job, of_run, real_path(file.path), project != nullptr, real_path("."), resource_folder(),
                  find_sdk(Dialect::cuda, Vendor::nvidia, all_flags), find_sdk(Dialect::hip, Vendor::amd, all_flags),
                  clang_environment());
}

/// For a job that has analysed its file, and has failed while it profiled the arrays.
FileResult without_fixes(FileResult result, const TaskOutcome& outcome) {
  using enum TaskOutcome::Ending;
  std::string why = "an internal failure: " + outcome.output;
  if (outcome.ending == out_of_time) why = "the limit on time; see --max-seconds";
  if (outcome.ending == out_of_memory) why = "the limit on memory; see --max-memory";
  for (LaunchResult& launch : result.launches) {
    for (LaunchFinding& found : launch.findings) {
      if (found.finding.severity == Severity::warning)
        found.finding.details.push_back("the search for a fix was ended by " + why);
    }
  }
  return result;
}

FileResult result_of(const FileJob& job, const TaskOutcome& outcome, const LintOptions& options) {
  using enum TaskOutcome::Ending;
  if (outcome.ending == finished) return from_bytes<FileResult>(outcome.output);
  std::string message = "internal failure: " + outcome.output;
  if (outcome.ending == out_of_time)
    message = fmt::format("not analysed: it takes more than the limit of {} s; see --max-seconds",
                          seconds_for(*job.input, options));
  if (outcome.ending == out_of_memory)
    message = fmt::format("not analysed: it takes more than the limit of {} MiB; see --max-memory",
                          options.workers.limits.mebibytes);
  if (!outcome.saved.empty()) return without_fixes(from_bytes<FileResult>(outcome.saved), outcome);
  const Location file = {job.input->file.path};
  return {.diagnostics = {.errors = {{file, message}}, .skipped = {{file}}},
          .ran_out_of_time = outcome.ending == out_of_time};
}

}  // namespace

JobRunner::JobRunner(const LintOptions& options)
    : time_([options](const Input& input) { return seconds_for(input, options); }) {}

std::vector<FileResult> JobRunner::run(std::span<const FileJob> jobs, const LintOptions& options) {
  // A dump must show the work being done.
  const Cache* cache = options.dumps.empty() ? options.cache.get() : nullptr;
  std::vector<FileResult> results(jobs.size());
  std::vector<Task> tasks;
  std::vector<std::size_t> missing;
  for (const auto& [index, job] : llvm::enumerate(jobs)) {
    if (const FileResult* known = unchanged_result(job, options)) {
      results[index] = *known;
      continue;
    }
    const std::string tools = cache != nullptr ? tools_of(job, options) : "";
    const std::string key = cache != nullptr ? key_of(job, options) + tools : "";
    const double seconds = time_.left_for(job.input);
    if (const auto entry = cache != nullptr ? cache->find(key, job.input->project.get()) : std::nullopt) {
      results[index] = from_bytes<FileResult>(entry->value);
      time_.charge(job.input, 0);
    } else if (seconds <= 0) {
      results[index] = result_of(job, {TaskOutcome::Ending::out_of_time}, options);
    } else {
      const auto work = [&job, &options, &tasks, cache, key, seconds,
                         runs_tools = !tools.empty()](const SaveProgress& save) {
        FileDependencies dependencies;
        const JobContext context{dependencies, [&](const FileResult& so_far) { save(to_bytes(so_far)); },
                                 Deadline(seconds * kShareForCompiler), cores_for_each(tasks.size(), options.workers)};
        const FileResult result = do_job(job, options, context);
        std::string bytes = to_bytes(result);
        // Another program may fail for a reason that passes, and it does not say what it had read by then.
        if (cache != nullptr && (!runs_tools || result.diagnostics.errors.empty()))
          cache->keep(key, bytes, dependencies);
        return bytes;
      };
      tasks.push_back({job.input->file.path, work, seconds});
      missing.push_back(index);
    }
  }

  for (const auto& [index, outcome] : llvm::zip(missing, run_isolated(tasks, options.workers))) {
    time_.charge(jobs[index].input, outcome.seconds);
    results[index] = result_of(jobs[index], outcome, options);
    if (options.dumps.contains(Dump::parses)) {
      for (const ParseRecord& parse : results[index].parses) dump_ += dump_parse(++parses_, jobs[index], parse);
    }
    dump_ += results[index].dump;
  }
  for (const auto& [job, result] : llvm::zip(jobs, results)) {
    if (keeps_results_ && !job.is_for_fixes())
      kept_[{job.input, identity_of(job)}] = {edits_read_by(job, result, options), result};
  }
  return results;
}

std::string JobRunner::tools_of(const FileJob& job, const LintOptions& options) {
  if (const std::optional<CompiledFormat> format = compiled_format_of(job.input->file.path)) {
    const Path beside = find_program(options.compiler).value_or("");
    return format == CompiledFormat::llvm_ir ? ""
                                             : "tools " + identity_of_tool(find_tool("nvdisasm", beside)) +
                                                   identity_of_tool(find_tool("ptxas", beside));
  }
  if (!is_confirmed(*job.input, options)) return "";
  if (!compilers_) compilers_ = identity_of_compilers(options.compiler);
  return *compilers_;
}

const FileResult* JobRunner::unchanged_result(const FileJob& job, const LintOptions& options) const {
  const auto kept = keeps_results_ && !job.is_for_fixes() ? kept_.find({job.input, identity_of(job)}) : kept_.end();
  if (kept == kept_.end()) return nullptr;
  const auto& [edits, result] = kept->second;
  return edits == edits_read_by(job, result, options) ? &result : nullptr;
}

}  // namespace lds
