// Why a safe edit keeps a kernel's results, for every argument and in every build that the source offers.
//
// An edit gives each element of an array a new place, and rewrites the declaration and the subscripts to match. No two
// elements get the same place. So the kernel computes what it did before, provided that it reaches the array only
// through subscripts, that each subscript names an element, and that the program still builds. That takes six steps.
//
// 1. The array is reached only through its subscripts. Every mention of its name, under any branch of any #if, is a
//    subscript that this build compiles, and no pointer or reference leads from one element to another. A view of
//    several elements is an aligned vector, which the layout keeps whole. frontend/arrays/array_survey.h shows this,
//    and where it cannot there is no edit at all.
// 2. Each index stays within its row, since `tile[0][40]` is another element once the rows are longer. cost/row_proof.h
//    shows this for any arguments, data and grid, in the block of each launch or in the assumed one. A vector stays
//    within its row too, if the row is a whole number of vectors.
// 3. Only padding is dropped. The same proof shows that no index reaches it, and the kernel has no other use for the
//    term that adds it.
// 4. Steps 1 to 3 were shown for one build. They hold for all if no build can choose anything that they rest on.
//    frontend/arrays/build_tracer.h follows the declaration, the indices, the blocks and the uses of the elements back
//    to every macro and declaration behind them, also in the headers that only another build includes. If the proof
//    of step 2 needed the kernel's conditions, it follows those too.
// 5. Steps 1 to 4 hold in every file that includes the edited one. Each such file was analysed, and has shown them for
//    itself. driver/fix_search.cpp looks for those files, and names one that was not.
// 6. The program still builds. The trial has compiled the new text, and fix/edit_writer.h keeps to the user's standard
//    and brackets what it pastes. An array that grows must also fit in a build that keeps the unused arrays, beside
//    arrays whose sizes no build can change, and must not move a neighbour that needs more alignment than it declares.
//
// The argument takes the program to be right as it stands: the outermost index stays within the array, and each
// `assert` and `__builtin_assume` holds.
//
// Steps 2 to 6 are checked below. An edit that fails one of them may well be right, so it is shown, as unsafe.
//
// An edit of a knob, a pitch or a tile has another argument in place of steps 1 to 3. Each kernel that compiles the
// edited code is run with unknown arguments, data and block indices, so that every access that it could make is seen.
// If fix/order_check.h pairs the old and the new addresses one to one, the edit has only given each element a new
// place. That run rests on all of the kernel, so step 4 follows all of it. A dynamic array that grows is never safe,
// because its size is up to each launch. Nor is text that the host or another build may use too. A knob that is only
// in the last extents of arrays is a plain padding, so for it the six steps will also do.
//
// A safe edit must also cost no block on a compute unit, and spill no register.

#include "analyzer/fix/edit_safety.h"

#include <llvm/ADT/STLExtras.h>
#include "analyzer/fix/edit_check.h"
#include "support/text.h"

namespace lds {
namespace {

using enum Caveat::Kind;

/// No vector needs more, so an array that grows by a multiple of this leaves its neighbours as aligned as they were.
constexpr std::int64_t kGreatestAlignment = 16;

/// The instance's shape, with padding only if the layout drops it.
ArrayShape shape_of(const FixTarget::Use& use, const Layout& layout) {
  ArrayShape shape = use.profile().workload.shape;
  if (!layout.drops_padding) shape.padding = 0;
  return shape;
}

/// Step 2.
std::optional<Caveat> check_rows(const ArrayProfile& profile) {
  if (const std::optional<Location> overrun =
          profile.rows.overrun ? profile.rows.overrun : profile.facts.value().constant_overrun)
    return Caveat{.kind = index_may_overrun, .place = *overrun};
  const ArrayShape& shape = profile.workload.shape;
  if (!shape.is_flat() && shape.row() * shape.element_bytes % profile.source.whole_bytes != 0)
    return Caveat{vector_may_straddle};
  return std::nullopt;
}

/// Step 3. The layout drops nothing unless the proof has shown that no index reaches it.
std::optional<Caveat> check_dropped_term(const ArrayProfile& profile, const Layout& layout) {
  if (layout.drops_padding && !profile.facts.value().term_in_use.empty())
    return Caveat{dropped_term, profile.facts.value().term_in_use};
  return std::nullopt;
}

/// Step 4.
std::optional<Caveat> check_builds(const ArrayProfile& profile) {
  if (profile.facts.value().of_accesses) return profile.facts.value().of_accesses;
  return profile.rows.uses_guards ? profile.facts.value().of_guards : std::nullopt;
}

/// Step 6.
std::optional<Caveat> check_growth(const FixTarget::Use& use, std::int64_t growth, const Growth& earlier) {
  const SourceFacts& facts = use.profile().facts.value();
  if (growth % kGreatestAlignment != 0 && !facts.fragile_neighbour.empty())
    return Caveat{neighbour_alignment, facts.fragile_neighbour};
  if (growth <= 0) return std::nullopt;
  const std::int64_t limit = use.target->max_static_shared_bytes;
  const std::int64_t after =
      facts.declared_bytes + (earlier.contains(use.launch) ? earlier.at(use.launch) : 0) + growth;
  if (facts.declared_bytes <= limit && after > limit) return Caveat{unoptimised_size, std::to_string(after)};
  return facts.of_other_arrays;
}

std::optional<Caveat> check_use(const FixTarget::Use& use, const Layout& layout, const Growth& earlier,
                                bool has_own_block) {
  const ArrayProfile& profile = use.profile();
  for (const std::optional<Caveat>& caveat :
       {has_own_block ? check_rows(profile) : std::nullopt, check_builds(profile), check_dropped_term(profile, layout),
        check_growth(use, extra_bytes(layout, shape_of(use, layout)), earlier)}) {
    if (caveat) return caveat;
  }
  return std::nullopt;
}

/// Step 5, for a launch that the report leaves out because another file has its like. The edit was not tried on it.
std::optional<Caveat> check_repeat(const FixTarget& array, const FixTarget::Repeat& repeat, const Layout& layout,
                                   const Growth& earlier) {
  const ArrayProfile& profile = repeat.use.profile();
  const auto has_same_shape = [&](const FixTarget::Use& tried) {
    return tried.profile().workload.shape == profile.workload.shape &&
           tried.profile().source.whole_bytes == profile.source.whole_bytes;
  };
  const bool is_launched = repeat.use.launch->prediction.launched_at.has_value();
  if (profile.source.refusal || profile.source.understood != array.source().understood ||
      profile.source.standard < array.source().standard || llvm::none_of(array.uses(), has_same_shape) ||
      (layout.drops_padding && is_launched && !profile.padding_is_unused))
    return Caveat{other_includer, repeat.file};
  return check_use(repeat.use, layout, earlier, is_launched);
}

std::optional<Caveat> check_rewrite(const FixTarget& array, const Layout& layout, const Growth& earlier) {
  for (const FixTarget::Use& use : array.uses()) {
    if (std::optional<Caveat> caveat = check_use(use, layout, earlier, /*has_own_block=*/true)) return caveat;
  }
  for (const FixTarget::Repeat& repeat : array.repeats()) {
    if (std::optional<Caveat> caveat = check_repeat(array, repeat, layout, earlier)) return caveat;
  }
  return std::nullopt;
}

/// Whether another build, file or instance may use the array in a way that no run of this kernel shows.
bool may_have_unseen_uses(const ArraySource& source) {
  using enum Refusal::Kind;
  return (source.refusal && llvm::is_contained({struct_variable, declared_indirectly, global_in_header, ambiguous_macro,
                                                generic_vector_view, alias_in_inactive_code},
                                               source.refusal->kind)) ||
         !std::ranges::includes(source.understood, source.mentions);
}

/// The arrays that have grown or whose addresses have moved. It is empty if one of those was not surveyed, as it has no
/// warning.
std::vector<FixTarget::Use> uses_changed_in(const LaunchTrial& trial, const AccessOrder& before,
                                            const AccessOrder& after) {
  std::vector<FixTarget::Use> uses;
  for (const std::size_t number : changed_arrays(before, after)) {
    const ArrayProfile* profile = trial.original->profile_of(before.arrays[number].id);
    if (profile == nullptr || !profile->facts) return {};
    uses.push_back({trial.original, static_cast<std::size_t>(profile - trial.original->arrays.data()), trial.target});
  }
  return uses;
}

std::int64_t growth_in(const LaunchTrial& trial) {
  return trial.after->prediction.static_shared_bytes - trial.before->static_shared_bytes;
}

/// Step 6, for the array's own growth and for that of all the kernel's arrays.
std::optional<Caveat> check_growth(const FixTarget::Use& use, const LaunchTrial& trial, const Growth& earlier) {
  const std::optional<Caveat> own = check_growth(use, trial.growth_of(use.profile().id), earlier);
  return own ? own : check_growth(use, growth_in(trial), earlier);
}

/// The argument from the order of the accesses in any launch.
std::optional<Caveat> caveat_by_order(const LaunchTrial& trial, const Growth& earlier) {
  if (!trial.is_one_to_one) return Caveat{checked_for_one_launch};
  const std::vector<FixTarget::Use> uses =
      uses_changed_in(trial, *trial.original->order_of_any_launch(), *trial.after->order_of_any_launch());
  if (uses.empty()) return Caveat{other_use, "", trial.before->location};
  for (const FixTarget::Use& use : uses) {
    const SourceFacts& facts = use.profile().facts.value();
    if (may_have_unseen_uses(use.profile().source)) return Caveat{checked_for_one_launch};
    for (const std::optional<Caveat>& caveat :
         {facts.of_accesses, facts.of_guards, check_growth(use, trial, earlier)}) {
      if (caveat) return caveat;
    }
  }
  return std::nullopt;
}

/// The arrays that a knob has padded, if the six steps cover them all. That needs a first block which touches every
/// array, since the knob may also be in the extent of any other.
std::vector<FixTarget::Use> plainly_padded(const LaunchTrial& trial) {
  const AccessOrder& before = *trial.original->checked_order();
  const std::vector<FixTarget::Use> uses = uses_changed_in(trial, before, *trial.after->checked_order());
  const bool are_covered = llvm::all_of(uses, [](const FixTarget::Use& use) {
    const ArrayProfile& profile = use.profile();
    return !profile.source.refusal && !may_have_unseen_uses(profile.source) && !profile.workload.shape.is_flat();
  });
  return are_covered && before.arrays.size() == trial.original->declarations.size() ? uses
                                                                                    : std::vector<FixTarget::Use>();
}

std::optional<Caveat> check_launch(const LaunchTrial& trial, bool only_lengthens_rows, const Growth& earlier) {
  const std::optional<Caveat> by_order = caveat_by_order(trial, earlier);
  const std::vector<FixTarget::Use> padded =
      by_order && only_lengthens_rows ? plainly_padded(trial) : std::vector<FixTarget::Use>();
  for (const FixTarget::Use& use : padded) {
    for (const std::optional<Caveat>& caveat :
         {check_rows(use.profile()), check_builds(use.profile()), check_growth(use, trial, earlier)}) {
      if (caveat) return caveat;
    }
  }
  return padded.empty() ? by_order : std::nullopt;
}

/// For an edit of a knob, a pitch or a tile.
std::vector<std::optional<Caveat>> check_traced(const FixTarget& array, const TriedEdit& edit, const Growth& earlier) {
  const Reach reach = edit.reach();
  const auto trials = llvm::make_second_range(edit.trials);
  std::vector<std::optional<Caveat>> caveats;
  for (const auto& [symbol, name] : reach.kernels) {
    if (llvm::none_of(trials, [&](const LaunchTrial& trial) { return trial.original->prediction.symbol == symbol; }))
      caveats.emplace_back(Caveat{unanalysed_kernel, shortened(name)});
  }
  for (const LaunchTrial& trial : trials) {
    if (const std::optional<std::int64_t> needed = trial.greater_dynamic_need())
      caveats.emplace_back(Caveat{launch_size, std::to_string(*needed)});
  }
  if (reach.other_use) caveats.emplace_back(Caveat{.kind = other_use, .place = *reach.other_use});
  if (array.stray_line() != 0)
    caveats.emplace_back(Caveat{.kind = other_use, .place = {array.source().location.file, array.stray_line()}});
  for (const LaunchTrial& trial : trials)
    caveats.push_back(
        check_launch(trial, llvm::all_of(edit.proposals, std::mem_fn(&Proposal::only_lengthens_rows)), earlier));
  return caveats;
}

}  // namespace

std::vector<Caveat> caveats_of(const FixTarget& array, const TriedEdit& edit, const std::string& unseen_includer,
                               const Growth& earlier) {
  std::vector<std::optional<Caveat>> found =
      edit.rewrites_subscripts()
          ? std::vector{check_rewrite(array, edit.proposals.front().rating.value().layout, earlier)}
          : check_traced(array, edit, earlier);
  if (!unseen_includer.empty()) found.emplace_back(Caveat{Caveat::Kind::unseen_includer, unseen_includer});
  found.push_back(cost_of(edit));
  std::vector<Caveat> caveats;
  for (const std::optional<Caveat>& caveat : found) {
    if (caveat && !llvm::is_contained(llvm::map_range(caveats, std::mem_fn(&Caveat::kind)), caveat->kind))
      caveats.push_back(*caveat);
  }
  return caveats;
}

void add_growth(const FixTarget& array, const TriedEdit& edit, Growth& growth) {
  if (!edit.rewrites_subscripts()) {
    for (const auto& [launch, trial] : edit.trials) growth[launch] += growth_in(trial);
    return;
  }
  const Layout& layout = edit.proposals.front().rating.value().layout;
  const auto add = [&](const FixTarget::Use& use) { growth[use.launch] += extra_bytes(layout, shape_of(use, layout)); };
  llvm::for_each(array.uses(), add);
  for (const FixTarget::Repeat& repeat : array.repeats()) add(repeat.use);
}

}  // namespace lds
