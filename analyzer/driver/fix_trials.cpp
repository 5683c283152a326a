#include "analyzer/driver/fix_trials.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <deque>

#include "analyzer/cache/cache.h"
#include "analyzer/driver/job_runner.h"
#include "analyzer/driver/serialised_types.h"
#include "analyzer/fix/edit_check.h"
#include "analyzer/fix/fix_messages.h"
#include "analyzer/fix/patch.h"
#include "analyzer/project/related_files.h"
#include "analyzer/project/stored_file.h"
#include "analyzer/worker/threads.h"

namespace lds {
namespace {

using enum Refusal::Kind;

/// Each takes a compile.
constexpr std::size_t kMostEditsTried = 3;

/// Null unless the finding is one that a fix is for.
const ArrayProfile* array_behind(const Finding& finding, const LaunchResult& launch) {
  const bool wants_fix = finding.code == FindingCode::bank_conflict && finding.severity == Severity::warning &&
                         finding.suppressed_by == SuppressedBy::nothing;
  return wants_fix ? launch.profile_of(finding.array_id) : nullptr;
}

const LaunchResult* find_twin(const LaunchResult& launch, const FileResult& result) {
  const auto twin = std::ranges::find(result.launches, launch.key(), &LaunchResult::key);
  return twin != result.launches.end() ? &*twin : nullptr;
}

/// The same task, with what the first look has learnt.
FileTask second_look_at(const AnalysedFile& file) {
  FileTask task = file.task;
  task.headers = file.result.headers;
  return task;
}

bool reads(const AnalysedFile& file, const std::string& identity) {
  return file.result.links.headers.contains(identity) || real_path(file.task.input->file.path) == identity;
}

std::vector<Layout> search_or_recall(const Cache* cache, std::span<const LayoutCase> cases,
                                     const LayoutConstraints& constraints) {
  if (cache == nullptr) return search_layouts(cases, constraints);
  std::string key = to_bytes(constraints);
  for (const auto& [workload, target] : cases) key += to_bytes(*workload, *target);
  if (const std::optional<Cache::Entry> entry = cache->find(key)) return from_bytes<std::vector<Layout>>(entry->value);
  std::vector<Layout> layouts = search_layouts(cases, constraints);
  cache->keep(key, to_bytes(layouts));
  return layouts;
}

class FixSearch {
 public:
  FixSearch(std::vector<AnalysedFile>& files, SourceTexts& texts, LintOptions options)
      : files_(files),
        texts_(texts),
        options_(std::move(options)),
        search_(std::bind_front(search_or_recall, options_.cache.get())) {
    options_.confirm_with.reset();
  }

  std::vector<Fix> run() {
    link_warnings();
    study_other_files();
    gather_subjects();
    options_.limits.checks_edit = true;
    while (try_edits()) {
    }
    std::vector<Fix> fixes(attempts_.size());
    run_in_threads(attempts_.size(), options_.process_limits.job_count(), [&](std::size_t index) {
      Attempt& attempt = attempts_[index];
      fixes[index] = attempt.fix ? std::move(*attempt.fix) : advise_in_words(attempt.subject, attempt.refusal, search_);
    });
    return fixes;
  }

 private:
  struct Attempt {
    FixTarget subject;
    std::deque<Layout> untried;
    WrittenEdit edit;  ///< Of the first of those.
    std::optional<Refusal> refusal;
    std::optional<Fix> fix;

    void fail(const Refusal& why) {
      if (!refusal) refusal = why;
      untried.pop_front();
    }
  };

  void link_warnings() {
    for (AnalysedFile& file : files_) {
      for (LaunchResult& launch : file.result.launches) {
        file_of_[&launch] = &file;
        latest_[&launch] = &launch.prediction;
        for (LaunchFinding& found : launch.findings) {
          const ArrayProfile* profile = array_behind(found.finding, launch);
          if (profile == nullptr) continue;
          found.finding.fix = numbers_.try_emplace(launch.declarations.at(profile->id), numbers_.size()).first->second;
        }
      }
    }
  }

  /// A file with no warning of its own has not studied the arrays that it shares with one that has.
  void study_other_files() {
    std::vector<FileTask> tasks;
    std::vector<AnalysedFile*> others;
    for (AnalysedFile& file : files_) {
      FileTask task = second_look_at(file);
      for (const LaunchResult& launch : file.result.launches) {
        for (const auto& [id, declaration] : launch.declarations) {
          if (!numbers_.contains(declaration)) continue;
          task.arrays.insert(id);
          if (launch.profile_of(id) == nullptr) task.launches[launch.key()] = launch.prediction.block;
        }
      }
      if (task.launches.empty()) continue;
      tasks.push_back(std::move(task));
      others.push_back(&file);
    }
    for (const auto& [file, result] : llvm::zip(others, run_jobs(tasks, options_))) {
      for (LaunchResult& launch : file->result.launches) {
        if (const LaunchResult* twin = find_twin(launch, result)) launch.arrays = twin->arrays;
      }
    }
  }

  void gather_subjects() {
    std::vector<std::vector<FixTarget::Use>> uses(numbers_.size());
    for (const AnalysedFile& file : files_) {
      for (const LaunchResult& launch : file.result.launches) {
        for (const auto& [index, profile] : llvm::enumerate(launch.arrays)) {
          const auto number = numbers_.find(launch.declarations.at(profile.id));
          if (number == numbers_.end()) continue;
          uses[number->second].push_back(
              {&launch, index,
               &*std::ranges::find(file.result.targets, launch.prediction.architecture, &Architecture::name)});
        }
      }
    }
    for (std::vector<FixTarget::Use>& own : uses) {
      Attempt& attempt = attempts_.emplace_back(FixTarget(std::move(own)));
      if (!attempt.subject.source().refusal) attempt.refusal = why_out_of_reach(attempt.subject.source());
    }
    run_in_threads(attempts_.size(), options_.process_limits.job_count(), [&](std::size_t index) {
      Attempt& attempt = attempts_[index];
      if (attempt.subject.source().refusal || attempt.refusal) return;
      const std::vector<Layout> layouts = search_(attempt.subject.cases(), attempt.subject.constraints());
      llvm::append_range(attempt.untried, llvm::ArrayRef(layouts).take_front(kMostEditsTried));
    });
  }

  /// Empty unless the file is not this run's to change, or others may have instances that an edit would harm.
  std::optional<Refusal> why_out_of_reach(const ArraySource& source) {
    if (Configs().of_file(source.file)->excludes(source.file)) return Refusal{file_excluded};
    if (!options_.own_files.empty() && !options_.own_files.contains(source.file)) return Refusal{file_not_named};
    if (!source.is_generic) return std::nullopt;
    const auto [entry, is_new] = unseen_.try_emplace(source.file);
    if (!is_new) return entry->second;
    std::set<std::string> linted;
    for (const AnalysedFile& file : files_) linted.insert(real_path(file.task.input->file.path));
    for (const std::string& other : includers_of(source.file)) {
      if (!linted.contains(other)) return entry->second = Refusal{unseen_instances, shortest_path(other)};
    }
    return entry->second;
  }

  /// One edit at most for each kernel, so that whatever happens to a kernel is that edit's doing.
  std::vector<Attempt*> next_batch() {
    std::vector<Attempt*> batch;
    std::set<const LaunchResult*> taken;
    for (Attempt& attempt : attempts_) {
      const FixTarget& subject = attempt.subject;
      if (llvm::any_of(subject.uses(), [&](const FixTarget::Use& use) { return taken.contains(use.launch); })) continue;
      const std::string& path = subject.source().file;
      while (!attempt.untried.empty()) {
        attempt.edit = write_edit(subject.source(), subject.workloads().front().shape, attempt.untried.front(),
                                  editable_.try_emplace(path, texts_.of(path)).first->second);
        const std::optional<Refusal> refusal =
            !attempt.edit.refusal ? refusal_of_layout(subject, attempt.untried.front()) : attempt.edit.refusal;
        if (!refusal) break;
        attempt.fail(*refusal);
      }
      if (attempt.untried.empty()) continue;
      for (const FixTarget::Use& use : subject.uses()) taken.insert(use.launch);
      batch.push_back(&attempt);
    }
    return batch;
  }

  /// Returns whether there were any.
  bool try_edits() {
    const std::vector<Attempt*> batch = next_batch();
    std::map<std::string, std::vector<TextEdit>> edits = accepted_;
    std::map<const AnalysedFile*, FileTask> by_file;
    for (const Attempt* attempt : batch) {
      llvm::append_range(edits[attempt->subject.source().file], attempt->edit.edits);
      for (const FixTarget::Use& use : attempt->subject.uses()) {
        const AnalysedFile* file = file_of_.at(use.launch);
        if (!by_file.contains(file)) by_file.emplace(file, second_look_at(*file));
        FileTask& task = by_file.at(file);
        task.launches[use.launch->key()] = use.launch->prediction.block;
        task.arrays.insert(use.profile().id);
      }
    }
    for (const auto& [path, own] : edits) {
      const std::string text = apply_edits(texts_.of(path), own);
      for (auto& [file, task] : by_file) {
        if (reads(*file, path)) task.edited_texts[path] = text;
      }
    }

    std::map<const AnalysedFile*, const FileResult*> results;
    const auto tasks = llvm::to_vector<0>(llvm::make_second_range(by_file));
    for (auto&& [file, result] : llvm::zip(llvm::make_first_range(by_file), run_jobs(tasks, options_)))
      results[file] = &results_.emplace_back(std::move(result));
    for (Attempt* attempt : batch) {
      std::vector<Trial> trials;
      if (const std::optional<Refusal> refusal = judge(*attempt, results, trials)) {
        attempt->fail(*refusal);
      } else {
        accept(*attempt, trials);
      }
    }
    return !batch.empty();
  }

  std::optional<Refusal> judge(const Attempt& attempt, const std::map<const AnalysedFile*, const FileResult*>& results,
                               std::vector<Trial>& trials) const {
    const FixTarget& subject = attempt.subject;
    bool gains = false;
    for (const auto& [index, use] : llvm::enumerate(subject.uses())) {
      const KernelPrediction& before = *latest_.at(use.launch);
      const LaunchResult* after = find_twin(*use.launch, *results.at(file_of_.at(use.launch)));
      if (auto refusal = refusal_of_edit(subject, index, attempt.untried.front(), before, after)) return refusal;
      gains |= weighed_cycles(after->prediction).all < weighed_cycles(before).all;
      trials.push_back({&before, &after->prediction});
    }
    return gains ? std::nullopt : std::optional(Refusal{no_gain});
  }

  void accept(Attempt& attempt, const std::vector<Trial>& trials) {
    const std::string& path = attempt.subject.source().file;
    attempt.fix = offer_edit(attempt.subject, attempt.untried.front(), attempt.edit, trials);
    const std::string mark = mark_of(path);
    attempt.fix->patch =
        unified_diff(path, mark + texts_.of(path), mark + apply_edits(texts_.of(path), attempt.edit.edits));
    attempt.untried.clear();
    llvm::append_range(accepted_[path], attempt.edit.edits);
    for (const auto& [use, trial] : llvm::zip(attempt.subject.uses(), trials)) latest_[use.launch] = trial.after;
  }

  std::vector<AnalysedFile>& files_;
  SourceTexts& texts_;
  LintOptions options_;
  LayoutSearch search_;
  std::map<ArrayDeclaration, std::size_t> numbers_;
  std::map<const LaunchResult*, const AnalysedFile*> file_of_;
  std::map<const LaunchResult*, const KernelPrediction*> latest_;  ///< With the edits that have been accepted.
  std::map<std::string, std::optional<Refusal>> unseen_;
  std::map<std::string, EditableText> editable_;
  std::deque<FileResult> results_;
  std::vector<Attempt> attempts_;
  std::map<std::string, std::vector<TextEdit>> accepted_;
};

}  // namespace

std::vector<Fix> find_fixes(std::vector<AnalysedFile>& files, SourceTexts& texts, const LintOptions& options) {
  return FixSearch(files, texts, options).run();
}

}  // namespace lds
