#include "analyzer/driver/fix_trials.h"

#include <llvm/ADT/STLExtras.h>

#include "analyzer/fix/edit_check.h"
#include "analyzer/fix/edit_safety.h"
#include "analyzer/fix/fix_messages.h"
#include "analyzer/fix/patch.h"
#include "analyzer/project/stored_file.h"

namespace lds {
namespace {

bool reads(const AnalysedFile& file, const std::string& path) {
  return file.result.links.headers.contains(path) || real_path(file.input->file.path) == path;
}

/// Gives up the first of the untried layouts.
void fail(FixAttempt& attempt, const Refusal& why) {
  if (!attempt.refusal) attempt.refusal = why;
  attempt.untried.pop_front();
}

class Trials {
 public:
  Trials(std::span<FixAttempt> attempts, SourceTexts& texts, const LintOptions& options, JobRunner& runner)
      : attempts_(attempts), texts_(texts), options_(options), runner_(runner) {}

  void run() {
    for (std::vector<Candidate> batch = next_batch(); !batch.empty(); batch = next_batch()) {
      const Results results = analyse(batch);
      for (const Candidate& candidate : batch) judge(candidate, results);
    }
  }

 private:
  /// The first of an attempt's untried layouts, written as an edit.
  struct Candidate {
    FixAttempt* attempt = nullptr;
    WrittenEdit edit;
  };

  using Results = std::map<const AnalysedFile*, const FileResult*>;

  /// One edit at most for each launch, so that whatever happens to a launch is that edit's doing.
  std::vector<Candidate> next_batch() {
    std::vector<Candidate> batch;
    std::set<const LaunchResult*> taken;
    for (FixAttempt& attempt : attempts_) {
      const auto launches = llvm::map_range(attempt.array.uses(), std::mem_fn(&FixTarget::Use::launch));
      if (attempt.untried.empty() || llvm::any_of(launches, [&](const auto* launch) { return taken.contains(launch); }))
        continue;
      std::optional<WrittenEdit> edit;
      if (!runner_.time().spend(attempt.inputs(), [&](const Deadline&) { edit = write_next_edit(attempt); }))
        attempt.run_out_of_time();
      if (!edit) continue;
      taken.insert(launches.begin(), launches.end());
      batch.push_back({&attempt, std::move(*edit)});
    }
    return batch;
  }

  /// It passes over the layouts that can be refused without a compile.
  std::optional<WrittenEdit> write_next_edit(FixAttempt& attempt) {
    const FixTarget& array = attempt.array;
    const std::string& path = array.source().file;
    const EditableText& text = editable_.try_emplace(path, texts_.of(path)).first->second;
    while (!attempt.untried.empty()) {
      WrittenEdit edit = write_edit(array.source(), array.workloads().front().shape, attempt.untried.front(), text);
      const std::optional<Refusal> refusal =
          edit.refusal ? edit.refusal : refusal_of_layout(array, attempt.untried.front());
      if (!refusal) return edit;
      fail(attempt, *refusal);
    }
    return std::nullopt;
  }

  /// Analyses the launches that the batch bears on, with its edits and all that have been accepted.
  Results analyse(const std::vector<Candidate>& batch) {
    EditsByFile edits = accepted_;
    std::map<const AnalysedFile*, TryEdit> by_file;
    for (const auto& [attempt, edit] : batch) {
      llvm::append_range(edits[attempt->array.source().file], edit.edits);
      for (const auto& [use, file] : llvm::zip_equal(attempt->array.uses(), attempt->files)) {
        ChosenLaunch& chosen = by_file[file].launches[use.launch->key()];
        chosen.block = use.launch->prediction.block;
        chosen.arrays.insert(use.profile().id);
      }
    }
    for (const auto& [path, own] : edits) {
      const std::string text = apply_edits(texts_.of(path), own);
      for (auto& [file, job] : by_file) {
        if (reads(*file, path)) job.texts[path] = text;
      }
    }

    std::vector<FileJob> jobs;
    jobs.reserve(by_file.size());
    const auto text_before = [&](const std::string& path) -> std::string_view { return texts_.of(path); };
    for (auto& [file, job] : by_file)
      jobs.push_back(
          {file->input, std::move(job), file->incoming, after_edits(file->result.recipes, edits, text_before)});
    Results results;
    for (auto&& [file, result] : llvm::zip(llvm::make_first_range(by_file), runner_.run(jobs, options_)))
      results[file] = &results_.emplace_back(std::move(result));
    return results;
  }

  void judge(const Candidate& candidate, const Results& results) {
    FixAttempt& attempt = *candidate.attempt;
    if (llvm::any_of(attempt.files, [&](const AnalysedFile* file) { return results.at(file)->ran_out_of_time; })) {
      attempt.run_out_of_time();
      return;
    }
    std::vector<Trial> trials;
    for (const auto& [index, use, file] : llvm::enumerate(attempt.array.uses(), attempt.files)) {
      const KernelPrediction& before = *latest_.try_emplace(use.launch, &use.launch->prediction).first->second;
      const LaunchResult* after = results.at(file)->find_launch(use.launch->key());
      if (const auto refusal = refusal_of_edit(attempt.array, index, attempt.untried.front(), before, after)) {
        fail(attempt, *refusal);
        return;
      }
      trials.push_back({&before, &after->prediction});
    }
    if (llvm::none_of(trials, [](const Trial& trial) { return takes_fewer_cycles(*trial.before, *trial.after); })) {
      fail(attempt, {Refusal::Kind::no_gain});
      return;
    }
    const Stopwatch watch;
    accept(candidate, trials);
    for (const Input* input : attempt.inputs()) runner_.time().charge(input, watch.seconds());
  }

  void accept(const Candidate& candidate, const std::vector<Trial>& trials) {
    const auto& [attempt, edit] = candidate;
    const std::string& path = attempt->array.source().file;
    const std::string mark = mark_of(path);
    const Layout layout = attempt->untried.front();
    attempt->fix = offer_edit(attempt->array, layout, edit, trials);
    attempt->fix->caveat = caveat_of(attempt->array, layout, growth_);
    attempt->fix->is_allowed = !attempt->fix->caveat || options_.allows_unsafe_fixes;
    attempt->fix->patch = unified_diff(path, mark + texts_.of(path), mark + apply_edits(texts_.of(path), edit.edits));
    attempt->untried.clear();
    // The later edits are tried on top of those that will be made.
    if (!attempt->fix->is_allowed) return;
    add_growth(attempt->array, layout, growth_);
    llvm::append_range(accepted_[path], edit.edits);
    for (const auto& [use, trial] : llvm::zip(attempt->array.uses(), trials)) latest_[use.launch] = trial.after;
  }

  std::span<FixAttempt> attempts_;
  SourceTexts& texts_;
  const LintOptions& options_;
  JobRunner& runner_;
  std::map<std::string, EditableText> editable_;
  EditsByFile accepted_;
  Growth growth_;
  std::map<const LaunchResult*, const KernelPrediction*> latest_;  ///< With the edits that have been accepted.
  std::deque<FileResult> results_;                                 ///< They hold those predictions.
};

}  // namespace

std::vector<const Input*> FixAttempt::inputs() const {
  std::set<const Input*> distinct;
  for (const AnalysedFile* file : files) distinct.insert(file->input);
  return {distinct.begin(), distinct.end()};
}

void try_edits(std::span<FixAttempt> attempts, SourceTexts& texts, const LintOptions& options, JobRunner& runner) {
  Trials(attempts, texts, options, runner).run();
}

}  // namespace lds
