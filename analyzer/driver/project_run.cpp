#include "analyzer/driver/project_run.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <map>

#include "analyzer/driver/job_runner.h"

namespace lds {
namespace {

std::string plain_name(llvm::StringRef callee) {
  callee = callee.split('<').first;
  return callee.substr(callee.rfind(':') + 1).str();
}

bool launches_with_shared_memory(const FileResult& result) {
  return llvm::any_of(result.launches, [](const LaunchResult& launch) {
    return launch.prediction.launched_at && !launch.prediction.accesses.empty();
  });
}

class ProjectRun {
 public:
  ProjectRun(std::span<const Input> inputs, const LintOptions& options) : inputs_(inputs), options_(options) {}

  std::vector<AnalysedFile> run() {
    analyse_where([&](const Input& input) {
      return !is_header(input.file.path) && (input.is_named || leads_to_gpu_code(input));
    });
    std::set<std::string> included;
    for (const FileResult& result : llvm::make_second_range(results_))
      included.insert(result.links.headers.begin(), result.links.headers.end());
    analyse_where([&](const Input& input) {
      return is_header(input.file.path) && !included.contains(real_path(input.file.path)) &&
             (input.is_named || leads_to_gpu_code(input));
    });
    if (inputs_.size() > 1) pass_calls_on();

    std::vector<AnalysedFile> files;
    files.reserve(results_.size());
    for (auto& [input, result] : results_) files.push_back({{input, incoming_[input]}, std::move(result)});
    return files;
  }

 private:
  bool leads_to_gpu_code(const Input& input) const {
    return has_gpu_code(input.file.text) ||
           llvm::any_of(
               included_files(input.file, input.project.get(), include_folders(combine(input.flags, options_.flags))),
               [](const SourceFile& header) { return has_gpu_code(header.text); });
  }

  void analyse(const std::vector<FileTask>& tasks) {
    for (auto&& [task, result] : llvm::zip(tasks, run_jobs(tasks, options_))) {
      // A second look that fails takes nothing from the first.
      FileResult& known = results_[task.input];
      if (result.launches.empty() && !known.launches.empty()) {
        llvm::append_range(known.diagnostics.errors, result.diagnostics.errors);
      } else {
        known = std::move(result);
      }
    }
  }

  void analyse_where(llvm::function_ref<bool(const Input&)> is_chosen) {
    std::vector<FileTask> tasks;
    for (const Input& input : llvm::make_filter_range(inputs_, is_chosen)) tasks.push_back({&input});
    analyse(tasks);
  }

  /// Of the files that define something of this name, the nearest, if one is. A repository may hold many programs.
  const Input* definer_of(const std::string& name, const Input& caller) const {
    const Input* nearest = nullptr;
    bool is_tied = false;
    const auto nearness_of = [from = real_path(caller.file.path)](const Input* input) {
      return nearness(from, real_path(input->file.path));
    };
    for (const Input* definer : llvm::make_second_range(llvm::make_range(definers_.equal_range(name)))) {
      if (definer == &caller || (nearest != nullptr && (definer->file.path == nearest->file.path ||
                                                        nearness_of(definer) < nearness_of(nearest))))
        continue;
      is_tied = nearest != nullptr && nearness_of(definer) == nearness_of(nearest);
      if (!is_tied) nearest = definer;
    }
    return is_tied ? nullptr : nearest;
  }

  /// The calls of other files' functions that launch kernels with shared memory. Which those are is known only now, so
  /// the files that name one are parsed again.
  std::vector<std::pair<const Input*, ExternalCall>> find_calls() {
    std::set<std::string> wanted;
    for (const auto& [input, result] : results_) {
      for (const std::string& name : result.links.entry_points) definers_.emplace(name, input);
      if (launches_with_shared_memory(result))
        wanted.insert(result.links.entry_points.begin(), result.links.entry_points.end());
    }
    std::vector<FileTask> tasks;
    for (const Input& input : inputs_) {
      FileTask task{&input};
      const auto known = results_.find(&input);
      for (const std::string& name : wanted) {
        const bool is_own = known != results_.end() && known->second.links.entry_points.contains(name);
        if (!is_own && !is_header(input.file.path) && mentions(input.file.text, name))
          task.wanted_externals.insert(name);
      }
      if (!task.wanted_externals.empty()) tasks.push_back(std::move(task));
    }
    std::vector<std::pair<const Input*, ExternalCall>> calls;
    for (const auto& [task, result] : llvm::zip(tasks, run_jobs(tasks, options_))) {
      for (const ExternalCall& call : result.links.external_calls) {
        if (!call.is_launch) calls.emplace_back(task.input, call);
      }
    }
    return calls;
  }

  void pass_calls_on() {
    std::vector<std::pair<const Input*, ExternalCall>> calls = find_calls();
    for (const auto& [input, result] : results_) {
      for (const LaunchResult& launch : result.launches) definers_.emplace(plain_name(launch.prediction.name), input);
      for (const ExternalCall& call : result.links.external_calls) calls.emplace_back(input, call);
    }
    for (const auto& [caller, call] : calls) {
      if (const Input* definer = definer_of(plain_name(call.callee), *caller)) incoming_[definer].push_back(call);
    }
    std::vector<FileTask> tasks;
    tasks.reserve(incoming_.size());
    for (const auto& [input, its_calls] : incoming_) tasks.push_back({input, its_calls});
    analyse(tasks);
  }

  std::span<const Input> inputs_;
  const LintOptions& options_;
  std::map<const Input*, FileResult> results_;
  std::multimap<std::string, const Input*> definers_;
  std::map<const Input*, std::vector<ExternalCall>> incoming_;
};

}  // namespace

std::vector<AnalysedFile> analyse_project(std::span<const Input> inputs, const LintOptions& options) {
  return ProjectRun(inputs, options).run();
}

}  // namespace lds
