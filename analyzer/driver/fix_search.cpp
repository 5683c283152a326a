#include "analyzer/driver/fix_search.h"

#include <llvm/ADT/STLExtras.h>

#include "analyzer/cache/cache.h"
#include "analyzer/driver/fix_trials.h"
#include "analyzer/driver/serialised_types.h"
#include "analyzer/fix/fix_messages.h"
#include "analyzer/project/related_files.h"
#include "analyzer/worker/threads.h"
#include "support/text.h"

namespace lds {
namespace {

using enum Refusal::Kind;

/// Trying a layout takes a compile, so only this many are tried for an array.
constexpr std::size_t kMostEditsTried = 3;

bool wants_fix(const Finding& finding) {
  return finding.code == FindingCode::bank_conflict && finding.severity == Severity::warning &&
         finding.suppressed_by == SuppressedBy::nothing;
}

std::vector<Layout> search_or_recall(const Cache* cache, const Deadline& deadline, std::span<const LayoutCase> cases,
                                     const LayoutConstraints& constraints) {
  if (cache == nullptr) return search_layouts(cases, constraints, deadline);
  std::string key = to_bytes(constraints);
  for (const auto& [workload, target] : cases) key += to_bytes(*workload, *target);
  if (const std::optional<Cache::Entry> entry = cache->find(key)) return from_bytes<std::vector<Layout>>(entry->value);
  std::vector<Layout> layouts = search_layouts(cases, constraints, deadline);
  cache->keep(key, to_bytes(layouts));
  return layouts;
}

class FixSearch {
 public:
  FixSearch(std::vector<AnalysedFile>& files, SourceTexts& texts, LintOptions options, JobRunner& runner)
      : files_(files), texts_(texts), options_(std::move(options)), runner_(runner) {
    options_.confirm_with.reset();
  }

  std::vector<Fix> run() {
    link_warnings();
    profile_other_files();
    gather_attempts();
    search_each([](FixAttempt& attempt, const LayoutSearch& search) {
      if (attempt.array.source().refusal) return;
      const std::vector<Layout> layouts = search(attempt.array.cases(), attempt.array.constraints());
      llvm::append_range(attempt.untried, llvm::ArrayRef(layouts).take_front(kMostEditsTried));
    });
    try_edits(attempts_, texts_, options_, runner_);
    search_each([](FixAttempt& attempt, const LayoutSearch& search) {
      attempt.fix = advise_in_words(attempt.array, find_layout_advice(attempt.array, attempt.refusal, search));
    });

    std::vector<Fix> fixes;
    fixes.reserve(attempts_.size());
    for (FixAttempt& attempt : attempts_)
      fixes.push_back(attempt.fix ? std::move(*attempt.fix) : advise_in_words(attempt.array, {Refusal{out_of_time}}));
    return fixes;
  }

 private:
  /// Runs a step of each attempt that has no fix yet, side by side and within the time that its files have left.
  void search_each(void (*step)(FixAttempt&, const LayoutSearch&)) {
    run_in_threads(attempts_.size(), options_.workers.limits.job_count(), [&](std::size_t index) {
      FixAttempt& attempt = attempts_[index];
      const auto work = [&](const Deadline& deadline) {
        step(attempt, std::bind_front(search_or_recall, options_.cache.get(), deadline));
      };
      if (!attempt.fix && !runner_.time().spend(attempt.inputs(), work)) attempt.run_out_of_time();
    });
  }

  /// Numbers the declarations of the arrays that have a warning. That number is also their fix's.
  void link_warnings() {
    for (AnalysedFile& file : files_) {
      for (LaunchResult& launch : file.result.launches) {
        for (Finding& finding : llvm::map_range(launch.findings, std::mem_fn(&LaunchFinding::finding))) {
          if (!wants_fix(finding) || launch.profile_of(finding.array_id) == nullptr) continue;
          finding.fix = numbers_.try_emplace(launch.declarations.at(finding.array_id), numbers_.size()).first->second;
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
      for (const LaunchResult& launch : file.result.launches) {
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
      for (LaunchResult& launch : file->result.launches) {
        if (const LaunchResult* twin = result.find_launch(launch.key()))
          llvm::append_range(launch.arrays, twin->arrays);
      }
    }
  }

  void gather_attempts() {
    std::vector<std::vector<FixTarget::Use>> uses(numbers_.size());
    std::vector<std::vector<const AnalysedFile*>> files(numbers_.size());
    // A launch whose profile failed, or ran out of time, might be harmed by an edit.
    std::map<std::size_t, std::string> unprofiled_users;
    for (const AnalysedFile& file : files_) {
      for (const LaunchResult& launch : file.result.launches) {
        const auto target = std::ranges::find(file.result.targets, launch.prediction.architecture, &Architecture::name);
        for (const auto& [id, declaration] : launch.declarations) {
          const auto number = numbers_.find(declaration);
          if (number == numbers_.end()) continue;
          if (const ArrayProfile* profile = launch.profile_of(id)) {
            uses[number->second].push_back(
                {&launch, static_cast<std::size_t>(profile - launch.arrays.data()), &*target});
            files[number->second].push_back(&file);
          } else {
            unprofiled_users.emplace(number->second, launch.prediction.name);
          }
        }
      }
    }
    for (std::size_t number = 0; number < numbers_.size(); ++number) {
      FixTarget& array = attempts_.emplace_back(FixTarget(std::move(uses[number])), std::move(files[number])).array;
      if (unprofiled_users.contains(number)) array.refuse({unanalysed_user, shortened(unprofiled_users[number])});
      if (array.source().refusal) continue;
      if (const std::optional<Refusal> refusal = why_out_of_reach(array.source())) array.refuse(*refusal);
    }
  }

  /// None unless the file is not this run's to change, or others may have instances that an edit would harm.
  std::optional<Refusal> why_out_of_reach(const ArraySource& source) {
    if (Configs().of_file(source.file)->excludes(source.file)) return Refusal{file_excluded};
    if (!options_.own_files.empty() && !options_.own_files.contains(source.file)) return Refusal{file_not_named};
    if (!source.is_generic) return std::nullopt;
    const auto [entry, is_new] = unseen_.try_emplace(source.file);
    if (!is_new) return entry->second;
    std::set<std::string> linted;
    for (const AnalysedFile& file : files_) linted.insert(real_path(file.input->file.path));
    for (const std::string& other : includers_of(source.file)) {
      if (!linted.contains(other)) return entry->second = Refusal{unseen_instances, shortest_path(other)};
    }
    return entry->second;
  }

  std::vector<AnalysedFile>& files_;
  SourceTexts& texts_;
  LintOptions options_;
  JobRunner& runner_;
  std::map<ArrayDeclaration, std::size_t> numbers_;
  std::map<std::string, std::optional<Refusal>> unseen_;  ///< By the header.
  std::vector<FixAttempt> attempts_;
};

}  // namespace

std::vector<Fix> find_fixes(std::vector<AnalysedFile>& files, SourceTexts& texts, const LintOptions& options,
                            JobRunner& runner) {
  return FixSearch(files, texts, options, runner).run();
}

}  // namespace lds
