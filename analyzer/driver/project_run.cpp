#include "analyzer/driver/project_run.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <map>

#include "analyzer/core/instance_name.h"
#include "analyzer/driver/job_runner.h"
#include "analyzer/project/compiled_file.h"
#include "analyzer/project/related_files.h"

namespace lds {
namespace {

bool launches_with_shared_memory(const FileResult& result) {
  return llvm::any_of(result.launches, [](const LaunchResult& launch) {
    return launch.prediction.launched_at && !launch.prediction.accesses.empty();
  });
}

/// Points to the way out for a source that fails by itself, and whose includer is not in the run.
void name_includer(const Input& input, std::vector<Failure>& errors) {
  if (errors.empty() || !input.is_named || is_header(input.file.path) || errors.front().location.line == 0) return;
  const std::vector<std::string> includers = sources_including(real_path(input.file.path));
  if (!includers.empty())
    errors.front().message +=
        fmt::format("; {} includes this file, so lint that too", shortest_path(includers.front()));
}

class ProjectRun {
 public:
  ProjectRun(std::span<const Input> inputs, const LintOptions& options, JobRunner& runner, RecipesByInput recipes)
      : inputs_(inputs), options_(options), runner_(runner), recipes_(std::move(recipes)) {}

  std::vector<AnalysedFile> run() {
    analyse_where([&](const Input& input) {
      return !is_header(input.file.path) && (input.is_named || leads_to_gpu_code(input));
    });
    std::set<std::string> included;
    for (const FileResult& result : llvm::make_second_range(results_))
      included.insert(result.links.headers.begin(), result.links.headers.end());
    // A source that does not compile by itself, and that another includes, is a header in all but its name.
    std::erase_if(results_, [&](const auto& entry) {
      const auto& [input, result] = entry;
      const std::string path = real_path(input->file.path);
      return !result.diagnostics.errors.empty() && included.contains(path) && !result.links.headers.contains(path);
    });
    analyse_where([&](const Input& input) {
      return is_header(input.file.path) && !included.contains(real_path(input.file.path)) &&
             (input.is_named || leads_to_gpu_code(input));
    });
    for (auto& [input, result] : results_) name_includer(*input, result.diagnostics.errors);
    if (inputs_.size() > 1) pass_calls_on();
    if (options_.kernels.empty()) note_undefined_kernels();

    std::vector<AnalysedFile> files;
    files.reserve(results_.size());
    for (auto& [input, result] : results_) files.push_back({input, incoming_[input], std::move(result)});
    return files;
  }

 private:
  bool leads_to_gpu_code(const Input& input) const {
    return compiled_format_of(input.file.path) || has_gpu_code(input.file.text) ||
           llvm::any_of(
               included_files(input.file, input.project.get(), include_folders(combine(input.flags, options_.flags))),
               [](const SourceFile& header) { return has_gpu_code(header.text); });
  }

  void analyse(const std::vector<FileJob>& jobs) {
    for (auto&& [job, result] : llvm::zip(jobs, runner_.run(jobs, options_))) {
      // If a file is analysed again with the calls of other files and that fails, its first result still stands.
      FileResult& known = results_[job.input];
      if (result.launches.empty() && !known.launches.empty()) {
        llvm::append_range(known.diagnostics.errors, result.diagnostics.errors);
      } else {
        recipes_[job.input] = result.recipes;
        known = std::move(result);
      }
    }
  }

  void analyse_where(llvm::function_ref<bool(const Input&)> is_chosen) {
    std::vector<FileJob> jobs;
    for (const Input& input : llvm::make_filter_range(inputs_, is_chosen))
      jobs.push_back({&input, Analyse{options_.finds_fixes}, {}, recipes_[&input]});
    analyse(jobs);
  }

  /// A repository may hold many programs. So if several files define something of this name, the one is taken that is
  /// closest to the caller in the tree of folders. If two are equally close, neither is.
  const Input* definer_of(const std::string& name, const Input& caller) const {
    const std::string from = real_path(caller.file.path);
    // A file that is built with several sets of flags is several inputs, and the first stands for them.
    std::map<std::size_t, std::map<std::string, const Input*>> by_nearness;
    for (const Input* definer : llvm::make_second_range(llvm::make_range(definers_.equal_range(name)))) {
      if (definer != &caller)
        by_nearness[nearness(from, real_path(definer->file.path))].emplace(definer->file.path, definer);
    }
    if (by_nearness.empty()) return nullptr;
    const auto& nearest = by_nearness.rbegin()->second;
    return nearest.size() == 1 ? nearest.begin()->second : nullptr;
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
    std::vector<FileJob> jobs;
    for (const Input& input : inputs_) {
      FindCalls wanted_here;
      const auto known = results_.find(&input);
      for (const std::string& name : wanted) {
        const bool is_own = known != results_.end() && known->second.links.entry_points.contains(name);
        if (!is_own && !is_header(input.file.path) && mentions(input.file.text, name)) wanted_here.callees.insert(name);
      }
      if (!wanted_here.callees.empty()) jobs.push_back({&input, std::move(wanted_here), {}, recipes_[&input]});
    }
    std::vector<std::pair<const Input*, ExternalCall>> calls;
    for (const auto& [job, result] : llvm::zip(jobs, runner_.run(jobs, options_))) {
      for (const ExternalCall& call : result.links.external_calls) {
        if (!call.is_launch) calls.emplace_back(job.input, call);
      }
    }
    return calls;
  }

  void pass_calls_on() {
    std::vector<std::pair<const Input*, ExternalCall>> calls = find_calls();
    for (const auto& [input, result] : results_) {
      for (const LaunchResult& launch : result.launches)
        definers_.emplace(unqualified_name_in(launch.prediction.name), input);
      for (const ExternalCall& call : result.links.external_calls) calls.emplace_back(input, call);
    }
    for (const auto& [caller, call] : calls) {
      if (const Input* definer = definer_of(unqualified_name_in(call.callee), *caller))
        incoming_[definer].push_back(call);
    }
    std::vector<FileJob> jobs;
    jobs.reserve(incoming_.size());
    for (const auto& [input, its_calls] : incoming_) {
      jobs.push_back({input, Analyse{options_.finds_fixes}, its_calls, recipes_[input]});
      // The host side must be run with these calls too, if it may be another program than the device side.
      for (ParseRecipe& recipe : llvm::make_second_range(jobs.back().recipes)) recipe.host_launches.reset();
    }
    analyse(jobs);
  }

  /// A launch whose kernel no one file of the run defines has not been analysed.
  void note_undefined_kernels() {
    for (auto& [input, result] : results_) {
      for (const ExternalCall& call : result.links.external_calls) {
        const std::string name = unqualified_name_in(call.callee);
        if (!call.is_launch || definer_of(name, *input) != nullptr) continue;
        result.diagnostics.notes.push_back(
            {.code = FindingCode::not_analysed,
             .location = call.location,
             .message = fmt::format("this launch is not analysed, as {} '{}'",
                                    definers_.contains(name) ? "several files that are equally near define"
                                                             : "no file of this run defines",
                                    call.callee),
             .details = {"lint this file together with the one that defines the kernel"}});
      }
    }
  }

  std::span<const Input> inputs_;
  const LintOptions& options_;
  JobRunner& runner_;
  RecipesByInput recipes_;
  std::map<const Input*, FileResult> results_;
  std::multimap<std::string, const Input*> definers_;
  std::map<const Input*, std::vector<ExternalCall>> incoming_;
};

}  // namespace

std::vector<AnalysedFile> analyse_project(std::span<const Input> inputs, const LintOptions& options, JobRunner& runner,
                                          RecipesByInput recipes) {
  return ProjectRun(inputs, options, runner, std::move(recipes)).run();
}

}  // namespace lds
