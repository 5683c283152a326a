// Each array has a queue of proposals. A round of trials takes the first of each queue, and compiles them together.
//
// Several arrays of one kernel are tried at once, so that the time grows in step with their number. If the kernel as a
// whole then gets worse, it is not known whose fault that is, and the edits are tried again in batches of half the
// size. A knob is always tried alone, since it may change any of the kernel's arrays.
//
// An edit that passes is held while a later proposal for the same accesses may still beat it: if it costs a block, or
// if its gain could not be forecast. Once it is settled, the proposals for the array's other tiles are tried on top of
// it.

#include "analyzer/driver/fix_trials.h"

#include <llvm/ADT/STLExtras.h>

#include "analyzer/driver/edit_batch.h"
#include "analyzer/fix/edit_check.h"
#include "analyzer/fix/edit_safety.h"
#include "analyzer/fix/fix_messages.h"
#include "analyzer/fix/patch.h"
#include "analyzer/project/stored_file.h"

namespace lds {
namespace {

/// Each failure takes a compile, so an array is given up after this many.
constexpr int kMostFailures = 8;

/// The share of an array's conflicts that an edit must take away in its trial, to be offered.
constexpr double kLeastTriedGain = 0.1;

/// An edit that costs nothing wins if it gains this share of what one does that costs a block.
constexpr double kEnoughWithoutCost = 0.8;

class Trials {
 public:
  Trials(std::span<FixAttempt> attempts, std::span<const AnalysedFile> files, SourceTexts& texts,
         const LintOptions& options, JobRunner& runner)
      : texts_(texts), options_(options), runner_(runner), batches_(files, texts, options, runner) {
    for (FixAttempt& attempt : attempts) searches_.push_back({&attempt});
  }

  void run() {
    for (std::vector<Search*> batch = next_batch(); !batch.empty(); batch = next_batch()) {
      std::vector<std::pair<const FixTarget*, TriedEdit*>> edits;
      edits.reserve(batch.size());
      for (Search* search : batch) edits.emplace_back(&search->attempt->array, &search->trying);
      const std::set<const LaunchResult*> late = batches_.run(edits);
      std::map<const LaunchResult*, std::size_t> made;
      for (Search* search : batch) {
        const Stopwatch watch;
        if (llvm::any_of(search->trying.trials, [&](const auto& entry) { return late.contains(entry.first); }))
          search->attempt->run_out_of_time();
        if (!search->attempt->untried.empty() && judge(*search) && search->attempt->untried.empty() &&
            finish(*search)) {
          for (const auto& [launch, trial] : search->settled.value().trials) {
            if (++made[launch] == members_.at(launch)) batches_.advance(trial);
          }
        }
        for (const Input* input : search->attempt->inputs()) runner_.time().charge(input, watch.seconds());
      }
    }
  }

 private:
  struct Search {
    FixAttempt* attempt = nullptr;
    TriedEdit trying;
    std::optional<TriedEdit> held;
    std::optional<TriedEdit> settled;
    std::size_t most_members = SIZE_MAX;  ///< Of a batch, on any one of its launches.
    int failures = 0;
    bool is_finished = false;
  };

  const EditableText& text_of(const std::string& path) {
    return editable_.try_emplace(path, texts_.of(path)).first->second;
  }

  /// Gives up the first of the untried proposals. What went wrong with a mere guess is no reason to tell the user.
  static void fail(Search& search, const Refusal& why) {
    FixAttempt& attempt = *search.attempt;
    if (!attempt.refusal && attempt.untried.front().rating) attempt.refusal = why;
    attempt.untried.pop_front();
  }

  std::vector<Search*> next_batch() {
    std::vector<Search*> batch;
    std::map<const LaunchResult*, std::size_t> room;
    EditsByFile taken;
    members_.clear();
    for (Search& search : searches_) {
      if (search.is_finished) continue;
      bool has_edit = false;
      if (!runner_.time().spend(search.attempt->inputs(), [&](const Deadline&) { has_edit = write_next_edit(search); }))
        search.attempt->run_out_of_time();
      if (!has_edit || search.attempt->untried.empty()) {
        finish(search);
        continue;
      }
      const TriedEdit& edit = search.trying;
      const std::size_t most = llvm::any_of(edit.proposals, std::mem_fn(&Proposal::has_knob)) ? 1 : search.most_members;
      const auto launches = llvm::make_first_range(edit.trials);
      const auto is_full = [&](const LaunchResult* launch) {
        return members_[launch] >= std::min(most, room.try_emplace(launch, SIZE_MAX).first->second);
      };
      if (llvm::any_of(launches, is_full) || overlap(edit.edits(), taken[edit.file()])) continue;
      for (const LaunchResult* launch : launches) {
        ++members_[launch];
        room[launch] = std::min(room[launch], most);
      }
      llvm::append_range(taken[edit.file()], edit.edits());
      batch.push_back(&search);
    }
    for (Search* search : batch) {
      for (auto& [launch, trial] : search->trying.trials) trial.is_alone = members_.at(launch) == 1;
    }
    return batch;
  }

  /// It passes over the proposals that can be refused without a compile. Returns false if none is left.
  bool write_next_edit(Search& search) {
    FixAttempt& attempt = *search.attempt;
    for (drop_needless(search); !attempt.untried.empty() && search.failures < kMostFailures; drop_needless(search)) {
      const Proposal& proposal = attempt.untried.front();
      std::optional<Refusal> refusal = refusal_of_proposal(attempt.array, proposal);
      const WrittenEdit part = proposal.file.empty() ? WrittenEdit{.refusal = Refusal{Refusal::Kind::not_writable}}
                                                     : proposal.write(text_of(proposal.file));
      search.trying = search.settled.value_or(TriedEdit());
      search.trying.launch_edits.clear();
      if (overlap(part.edits, search.trying.edits()) || overlap(part.edits, offered_[proposal.file]))
        refusal = Refusal{Refusal::Kind::overlaps_other_edit};
      if (search.settled && search.settled->file() != proposal.file) refusal = Refusal{Refusal::Kind::several_files};
      if (part.refusal || refusal) {
        fail(search, part.refusal ? *part.refusal : *refusal);
        continue;
      }
      search.trying.proposals.push_back(proposal);
      search.trying.parts.push_back(part);
      batches_.plan_trials(attempt.array, search.trying);
      return true;
    }
    return false;
  }

  /// Settles the edit that is held, unless a rival that may beat it is still to be tried. That one then comes next.
  static void drop_needless(Search& search) {
    if (!search.held) return;
    std::deque<Proposal>& untried = search.attempt->untried;
    const Proposal& last = search.held->proposals.back();
    const bool has_cost = cost_of(*search.held).has_value();
    const bool is_guess = !last.rating && has_waste_left(search, last);
    std::erase_if(untried, [&](const Proposal& rival) {
      const bool may_cost_less = has_cost && rival.rating && !rival.rating->costs_block;
      return rival.overlaps(last) && !is_guess && !may_cost_less;
    });
    const auto rival = llvm::find_if(untried, [&](const Proposal& each) { return each.overlaps(last); });
    if (rival != untried.end()) {
      std::rotate(untried.begin(), rival, rival + 1);
      return;
    }
    search.settled = std::exchange(search.held, std::nullopt);
    if (search.settled->rewrites_subscripts()) untried.clear();
    std::erase_if(untried, std::mem_fn(&Proposal::rewrites_subscripts));
  }

  static bool has_waste_left(const Search& search, const Proposal& proposal) {
    return llvm::any_of(proposal.sites, [&](const auto& site) {
      const FixTarget::Use& use = search.attempt->array.uses()[site.first];
      const auto& trials = search.held.value().trials;
      return !trials.contains(use.launch) || trials.at(use.launch).state_after(use.profile().id).cycles.waste() > 0;
    });
  }

  static bool beats(const TriedEdit& one, const TriedEdit& other, const FixTarget& array) {
    const double gain = 1 - one.share_left(array);
    const double other_gain = 1 - other.share_left(array);
    if (cost_of(one).has_value() == cost_of(other).has_value()) return gain > other_gain;
    return cost_of(other) ? gain >= kEnoughWithoutCost * other_gain : other_gain < kEnoughWithoutCost * gain;
  }

  /// Returns whether the edit has passed and is settled.
  bool judge(Search& search) {
    const FixTarget& array = search.attempt->array;
    TriedEdit& edit = search.trying;
    std::optional<Refusal> refusal = refusal_for_launches(edit);
    if (!refusal) refusal = make_room_at_launches(array, text_of(edit.file()), edit);
    std::size_t members = 1;
    for (const LaunchResult* launch : llvm::make_first_range(edit.trials))
      members = std::max(members, members_.at(launch));
    if (members > 1 && (refusal || cost_of(edit))) {
      search.most_members = members / 2;
      return false;
    }
    if (!refusal) refusal = refusal_for_array(array, edit);
    const double left = search.settled ? search.settled->share_left(array) : 1;
    if (!refusal && edit.share_left(array) >= left * (1 - (kLeastTriedGain / static_cast<double>(array.uses().size()))))
      refusal = Refusal{Refusal::Kind::no_gain};
    if (!refusal && overlap(edit.launch_edits, offered_[edit.file()]))
      refusal = Refusal{Refusal::Kind::overlaps_other_edit};
    if (refusal) {
      ++search.failures;
      fail(search, *refusal);
      return false;
    }
    search.attempt->untried.pop_front();
    const bool is_best = !search.held || beats(edit, *search.held, array);
    if (is_best) search.held = edit;
    drop_needless(search);
    return is_best && !search.held;
  }

  /// Offers the best edit that has passed, if there is one. Returns whether later trials are made on top of it.
  bool finish(Search& search) {
    FixAttempt& attempt = *search.attempt;
    search.is_finished = true;
    attempt.untried.clear();
    if (search.held) search.settled = std::exchange(search.held, std::nullopt);
    if (!search.settled || overlap(search.settled->edits(), offered_[search.settled->file()])) return false;
    const TriedEdit& edit = *search.settled;
    const std::string& path = edit.file();
    const std::string mark = mark_of(path);
    Fix& fix = attempt.fix.emplace(offer_edit(attempt.array, edit));
    const std::vector<Caveat> caveats = caveats_of(attempt.array, edit, attempt.unseen_includers[path], growth_);
    if (!caveats.empty()) {
      fix.caveat = caveats.front();
      fix.more_caveats.assign(caveats.begin() + 1, caveats.end());
    }
    fix.patch = unified_diff(path, mark + texts_.of(path), mark + apply_edits(texts_.of(path), fix.edits));
    llvm::append_range(offered_[path], fix.edits);
    if (!edit.rewrites_subscripts()) share_with_others(search);

    // An edit cannot be tried on top of one that has renamed its kernel or its arrays, so it waits for the next round.
    const auto launches = llvm::make_first_range(edit.trials);
    fix.is_allowed = (!fix.caveat || options_.allows_unsafe_fixes) &&
                     llvm::none_of(launches, [&](const auto* launch) { return renamed_.contains(launch); });
    if (!fix.is_allowed) return false;
    if (llvm::any_of(llvm::make_second_range(edit.trials), std::mem_fn(&LaunchTrial::renames))) {
      renamed_.insert(launches.begin(), launches.end());
      return false;
    }
    add_growth(attempt.array, edit, growth_);
    batches_.accept(edit);
    return true;
  }

  /// A knob or a helper may serve several arrays. The next round sees to what it leaves of their conflicts.
  void share_with_others(const Search& search) {
    const TriedEdit& edit = search.settled.value();
    if (!llvm::all_of(llvm::make_second_range(edit.trials), std::mem_fn(&LaunchTrial::is_alone))) return;
    const auto has_gained = [&](const FixTarget::Use& use) {
      const auto trial = edit.trials.find(use.launch);
      return trial != edit.trials.end() &&
             trial->second.state_after(use.profile().id).cycles.waste() <
                 (1 - kLeastTriedGain) * trial->second.state_before(use.profile().id).cycles.waste();
    };
    for (Search& other : searches_) {
      if (&other == &search || other.attempt->fix || other.attempt->fixed_by != nullptr || other.settled ||
          llvm::none_of(other.attempt->array.uses(), has_gained))
        continue;
      other.is_finished = true;
      other.attempt->untried.clear();
      other.attempt->fixed_by = search.attempt;
    }
  }

  SourceTexts& texts_;
  const LintOptions& options_;
  JobRunner& runner_;
  BatchRunner batches_;
  std::vector<Search> searches_;
  std::map<std::string, EditableText> editable_;
  std::map<const LaunchResult*, std::size_t> members_;  ///< The edits that the present batch has for each launch.
  EditsByFile offered_;
  std::set<const LaunchResult*> renamed_;
  Growth growth_;
};

}  // namespace

std::vector<const Input*> FixAttempt::inputs() const {
  std::set<const Input*> distinct;
  for (const AnalysedFile* file : files) distinct.insert(file->input);
  return {distinct.begin(), distinct.end()};
}

void try_edits(std::span<FixAttempt> attempts, std::span<const AnalysedFile> files, SourceTexts& texts,
               const LintOptions& options, JobRunner& runner) {
  Trials(attempts, files, texts, options, runner).run();
}

}  // namespace lds
