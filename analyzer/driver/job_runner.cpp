#include "analyzer/driver/job_runner.h"

#include <llvm/ADT/STLExtras.h>

#include "analyzer/cache/cache.h"
#include "analyzer/driver/serialised_types.h"
#include "analyzer/frontend/clang/clang_command.h"
#include "analyzer/project/cuda_toolkit.h"
#include "analyzer/worker/isolation.h"
#include "support/input_error.h"

namespace lds {
namespace {

/// All that a result depends on, but for what its witnesses cover. The bindings name every field, so that a new one is
/// not forgotten here.
std::string key_of(const FileTask& task, const FileSetting& setting, const LintOptions& options) {
  const auto& [input, incoming, wanted_externals, launches, arrays, own_edits, headers] = task;
  const auto& [architectures, kernel, overrides, flags, limits, process_limits, confirm_with, ranks, finds_fixes, edits,
               baseline, own_files, cache] = options;
  const auto& [file, is_named, own_flags, project, config] = *input;
  const auto& [folder, configured_targets, configured_flags, hints, thresholds, severities, exclusions] = *config;
  const auto of_file = std::tie(file, setting, hints, thresholds);
  const auto of_task = std::tie(incoming, wanted_externals, launches, arrays, own_edits, headers);
  const auto of_run = std::tie(kernel, overrides, limits, finds_fixes, edits);
  return to_bytes(of_file, of_task, of_run, real_path(file.path), project != nullptr, real_path("."), resource_folder(),
                  find_cuda_toolkit(), clang_environment());
}

FileResult failure_of(const FileTask& task, const std::string& message) {
  const Location file = {task.input->file.path};
  return {.diagnostics = {.errors = {{file, message}}, .skipped = {{file}}}};
}

}  // namespace

std::vector<FileResult> run_jobs(std::span<const FileTask> tasks, const LintOptions& options) {
  // Nothing witnesses what the user's compiler reads.
  const Cache* cache = options.confirm_with ? nullptr : options.cache.get();
  std::vector<FileResult> results(tasks.size());
  std::vector<IsolatedTask> work;
  std::vector<std::size_t> missing;
  for (const auto& [index, task] : llvm::enumerate(tasks)) {
    FileSetting setting;
    try {
      setting = setting_of(*task.input, options);
    } catch (const InputError& error) {
      results[index].diagnostics.errors.push_back({{task.input->file.path}, error.what()});
      continue;
    }
    const std::string key = cache != nullptr ? key_of(task, setting, options) : "";
    if (const auto entry = cache != nullptr ? cache->find(key, task.input->project.get()) : std::nullopt) {
      results[index] = from_bytes<FileResult>(entry->value);
      continue;
    }
    missing.push_back(index);
    work.push_back({task.input->file.path, [&task, &options, cache, setting, key] {
                      FileDependencies dependencies;
                      std::string bytes = to_bytes(analyse_file(task, setting, options, dependencies));
                      if (cache != nullptr) cache->keep(key, bytes, dependencies);
                      return bytes;
                    }});
  }
  for (const auto& [index, outcome] : llvm::zip(missing, run_isolated(work, options.process_limits)))
    results[index] =
        outcome.error.empty() ? from_bytes<FileResult>(outcome.output) : failure_of(tasks[index], outcome.error);
  return results;
}

}  // namespace lds
