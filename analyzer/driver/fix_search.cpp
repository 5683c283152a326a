#include "analyzer/driver/fix_search.h"

#include <llvm/ADT/STLExtras.h>

#include "analyzer/cache/cache.h"
#include "analyzer/driver/fix_trials.h"
#include "analyzer/driver/serialised_types.h"
#include "analyzer/fix/fix_messages.h"
#include "analyzer/fix/hints.h"
#include "analyzer/project/related_files.h"
#include "analyzer/worker/threads.h"
#include "support/text.h"

namespace lds {
namespace {

using enum Refusal::Kind;

bool wants_fix(const Finding& finding) {
  return (finding.code == FindingCode::bank_conflict || finding.code == FindingCode::split_async_copy) &&
         finding.severity == Severity::warning && finding.suppressed_by == SuppressedBy::nothing;
}

std::vector<RatedLayout> search_or_recall(const Cache* cache, const Deadline& deadline,
                                          std::span<const LayoutCase> cases, const LayoutConstraints& constraints) {
  if (cache == nullptr) return search_layouts(cases, constraints, deadline);
  std::string key = to_bytes(constraints);
  for (const auto& [workload, target] : cases) key += to_bytes(*workload, *target);
  if (const std::optional<Cache::Entry> entry = cache->find(key))
    return from_bytes<std::vector<RatedLayout>>(entry->value);
  std::vector<RatedLayout> layouts = search_layouts(cases, constraints, deadline);
  cache->keep(key, to_bytes(layouts));
  return layouts;
}

class FixSearch {
 public:
  FixSearch(std::vector<AnalysedFile>& files, SourceTexts& texts, LintOptions options, JobRunner& runner)
      : files_(files), texts_(texts), options_(std::move(options)), runner_(runner) {
    for (const AnalysedFile& file : files_) real_paths_[&file] = real_path(file.input->file.path);
  }

  std::vector<Fix> run() {
    link_warnings();
    profile_other_files();
    gather_attempts();
    search_each([](FixAttempt& attempt, const LayoutSearch& search) {
      llvm::append_range(attempt.untried, propose_edits(attempt.array, search));
    });
    for (FixAttempt& attempt : attempts_) check_files(attempt);
    try_edits(attempts_, files_, texts_, options_, runner_);
    search_each([this](FixAttempt& attempt, const LayoutSearch& search) {
      Fix fix = advise_in_words(attempt.array, find_layout_advice(attempt.array, attempt.refusal, search));
      if (fix.kind == Fix::Kind::none && options_.evaluation.traces_lanes) add_rejected_layouts(attempt.array, fix);
      attempt.fix = std::move(fix);
    });
    return gather_fixes();
  }

 private:
  /// Also points each warning at its fix, which may be another array's.
  std::vector<Fix> gather_fixes() {
    std::vector<Fix> fixes;
    std::map<const FixAttempt*, std::size_t> numbers;
    for (FixAttempt& attempt : attempts_) {
      if (attempt.fixed_by != nullptr) continue;
      numbers[&attempt] = fixes.size();
      fixes.push_back(attempt.fix ? std::move(*attempt.fix) : advise_in_words(attempt.array, {Refusal{out_of_time}}));
    }
    for (const auto& [finding, number] : warnings_) {
      const FixAttempt& attempt = attempts_[number];
      finding->fix = numbers.at(attempt.fixed_by != nullptr ? attempt.fixed_by : &attempt);
    }
    return fixes;
  }

  /// Runs a step of each attempt that has no fix yet, side by side and within the time that its files have left.
  void search_each(const std::function<void(FixAttempt&, const LayoutSearch&)>& step) {
    run_in_threads(attempts_.size(), options_.workers.limits.job_count(), [&](std::size_t index) {
      FixAttempt& attempt = attempts_[index];
      const auto work = [&](const Deadline& deadline) {
        step(attempt, std::bind_front(search_or_recall, options_.cache.get(), deadline));
      };
      if (!attempt.fix && attempt.fixed_by == nullptr && !runner_.time().spend(attempt.inputs(), work))
        attempt.run_out_of_time();
    });
  }

  /// Numbers the declarations of the arrays that have a warning.
  void link_warnings() {
    for (AnalysedFile& file : files_) {
      for (LaunchResult& launch : file.result.launches) {
        for (Finding& finding : llvm::map_range(launch.findings, std::mem_fn(&LaunchFinding::finding))) {
          if (launch.profile_of(finding.array_id) == nullptr || !wants_fix(finding)) continue;
          warnings_.emplace_back(
              &finding, numbers_.try_emplace(launch.declarations.at(finding.array_id), numbers_.size()).first->second);
        }
      }
    }
  }

  /// A file with no warning of its own has not profiled the arrays that it shares with one that has.
  void profile_other_files() {
    std::vector<FileJob> jobs;
    std::vector<AnalysedFile*> others;
    for (AnalysedFile& file : files_) {
      ChosenLaunches chosen;
      for (const LaunchResult& launch : llvm::concat<LaunchResult>(file.result.launches, file.repeats)) {
        for (const auto& [id, declaration] : launch.declarations) {
          if (!numbers_.contains(declaration) || launch.profile_of(id) != nullptr) continue;
          chosen.try_emplace(launch.key(), launch.prediction.block).first->second.arrays.insert(id);
        }
      }
      if (chosen.empty()) continue;
      jobs.push_back({file.input, ProfileArrays{std::move(chosen)}, file.incoming, file.result.recipes});
      others.push_back(&file);
    }
    for (const auto& [file, result] : llvm::zip(others, runner_.run(jobs, options_))) {
      for (LaunchResult& launch : llvm::concat<LaunchResult>(file->result.launches, file->repeats)) {
        const LaunchResult* twin = result.find_launch(launch.key());
        if (twin == nullptr) continue;
        llvm::append_range(launch.arrays, twin->arrays);
        if (launch.orders.empty()) launch.orders = twin->orders;
        if (!launch.prediction.register_use) launch.prediction.register_use = twin->prediction.register_use;
      }
    }
  }

  /// What the files have of one array's declaration.
  struct Users {
    std::vector<FixTarget::Use> uses;
    std::vector<const AnalysedFile*> files;  ///< For each of the uses.
    std::vector<FixTarget::Repeat> repeats;
    std::string unprofiled;  ///< A kernel whose profile has failed or has run out of time. An edit might harm it.
  };

  void add_users(const AnalysedFile& file, const LaunchResult& launch, bool is_repeat, std::vector<Users>& all) const {
    const auto target = std::ranges::find(file.result.targets, launch.prediction.architecture, &Architecture::name);
    for (const auto& [id, declaration] : launch.declarations) {
      if (!numbers_.contains(declaration)) continue;
      Users& users = all[numbers_.at(declaration)];
      const ArrayProfile* profile = launch.profile_of(id);
      if (profile == nullptr) {
        users.unprofiled = launch.prediction.name;
        continue;
      }
      const FixTarget::Use use{&launch, static_cast<std::size_t>(profile - launch.arrays.data()), &*target};
      if (is_repeat) {
        users.repeats.push_back({use, file.input->file.path});
      } else {
        users.uses.push_back(use);
        users.files.push_back(&file);
      }
    }
  }

  void gather_attempts() {
    std::vector<Users> all(numbers_.size());
    for (const AnalysedFile& file : files_) {
      for (const LaunchResult& launch : file.result.launches) add_users(file, launch, /*is_repeat=*/false, all);
      for (const LaunchResult& launch : file.repeats) add_users(file, launch, /*is_repeat=*/true, all);
    }
    for (Users& users : all) {
      FixTarget& array =
          attempts_.emplace_back(FixTarget(std::move(users.uses), std::move(users.repeats)), std::move(users.files))
              .array;
      if (!users.unprofiled.empty()) array.refuse({unanalysed_user, shortened(users.unprofiled)});
      if (const std::optional<Refusal> refusal = refusal_to_edit(array.source().file)) array.refuse(*refusal);
      if (array.source().is_generic && !array.source().refusal) check_instances(array);
    }
  }

  std::optional<Refusal> refusal_to_edit(const std::string& path) {
    if (configs_.of_file(path)->excludes(path)) return Refusal{file_excluded};
    if (!options_.own_files.empty() && !options_.own_files.contains(path)) return Refusal{file_not_named};
    return std::nullopt;
  }

  void check_instances(FixTarget& array) {
    for (const std::string& includer : includes_.includers_of(array.source().file)) {
      if (!is_header(includer) && !llvm::is_contained(llvm::make_second_range(real_paths_), includer))
        array.refuse({unseen_instances, shortest_path(includer)});
    }
  }

  /// A file that includes an edited one, and of which the attempt has not seen all. Empty if there is none.
  std::string find_unseen_includer(const FixAttempt& attempt, const std::string& path) {
    // A knob may be used where no array is, so only the files that have the array are seen to bear it.
    const bool has_knob =
        llvm::any_of(attempt.untried, [&](const Proposal& each) { return each.file == path && each.has_knob(); });
    for (const std::string& includer : includes_.includers_of(path)) {
      // Where a file has no instance of the array, one may hide in what was not analysed of it.
      const auto shows_it = [&](const AnalysedFile& file) {
        const FileResult& result = file.result;
        const bool has_array =
            llvm::is_contained(attempt.files, &file) ||
            llvm::is_contained(llvm::map_range(attempt.array.repeats(), std::mem_fn(&FixTarget::Repeat::file)),
                               file.input->file.path);
        return (real_paths_.at(&file) == includer ||
                (is_header(includer) && result.links.headers.contains(includer))) &&
               result.links.headers.contains(path) && result.diagnostics.errors.empty() &&
               (has_array || (!has_knob && result.diagnostics.inactive.empty()));
      };
      if (llvm::none_of(files_, shows_it)) return shortest_path(includer);
    }
    return "";
  }

  /// Drops the proposals for files that this run may not change.
  void check_files(FixAttempt& attempt) {
    std::erase_if(attempt.untried, [&](const Proposal& proposal) {
      const std::optional<Refusal> refusal = proposal.file.empty() ? std::nullopt : refusal_to_edit(proposal.file);
      if (!attempt.refusal) attempt.refusal = refusal;
      return refusal.has_value();
    });
    for (const Proposal& proposal : attempt.untried) {
      if (!proposal.file.empty() && !attempt.unseen_includers.contains(proposal.file))
        attempt.unseen_includers[proposal.file] = find_unseen_includer(attempt, proposal.file);
    }
  }

  std::vector<AnalysedFile>& files_;
  SourceTexts& texts_;
  LintOptions options_;
  JobRunner& runner_;
  std::map<const AnalysedFile*, std::string> real_paths_;
  std::map<ArrayDeclaration, std::size_t> numbers_;
  std::vector<std::pair<Finding*, std::size_t>> warnings_;  ///< Each with the number of its array.
  Configs configs_;
  IncludeSearch includes_;
  std::vector<FixAttempt> attempts_;
};

}  // namespace

std::vector<Fix> find_fixes(std::vector<AnalysedFile>& files, SourceTexts& texts, const LintOptions& options,
                            JobRunner& runner) {
  return FixSearch(files, texts, options, runner).run();
}

}  // namespace lds
