#include "analyzer/cost/array_sampler.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include "analyzer/cost/pattern_cost.h"
#include "analyzer/cost/shared_tally.h"
#include "analyzer/cost/whole_runs.h"
#include "analyzer/lowering/ir/shared_memory.h"

namespace lds {
namespace {

/// What an execution of an instruction does to one array, with the addresses taken from the start of that.
struct Visit {
  ArrayProfile* profile = nullptr;
  unsigned instruction = 0;
  const Pattern* pattern = nullptr;
  LaneMask lanes = 0;  ///< Those of the pattern that are in this array.
  std::vector<std::int32_t> offsets;
  double times = 0;

  bool is_known() const { return !pattern->scatter && pattern->shift == 0 && !pattern->in_unknown_memory; }
};

class Walk {
 public:
  Walk(const KernelView& view, const EvaluationRequest& request, std::vector<ArrayProfile>& profiles)
      : view_(view), profiles_(profiles), accesses_(evaluate(view.lowered(), request)) {}

  bool is_complete() const { return has_ended() && !has_lost_some_; }
  bool has_ended() const { return accesses_.ending == Ending::complete; }
  bool has_assumed() const {
    return accesses_.assumed_checks || accesses_.assumed_grid || !accesses_.assumed_tables.empty();
  }

  void for_each(llvm::function_ref<void(Visit&)> take) {
    for (const Workload& work : accesses_.alternatives) {
      for (const auto& [instruction, number, times] : work.executions) {
        const Visit whole{.instruction = instruction,
                          .pattern = &accesses_.patterns[number],
                          .times = static_cast<double>(times) / static_cast<double>(accesses_.alternatives.size())};
        for (const auto& [object, lanes] : objects_of(whole)) {
          if (std::optional<Visit> visit = visit_to(*object, lanes, whole)) take(*visit);
        }
      }
    }
  }

 private:
  static std::int64_t address_of(const Visit& visit, unsigned lane) {
    return llvm::mod(visit.pattern->addresses[lane], kWholeAddresses);
  }

  /// The variables that an execution accesses, each with its lanes.
  std::map<const SharedObject*, LaneMask> objects_of(const Visit& whole) {
    const MemoryInstruction& instruction = view_.lowered().instructions[whole.instruction];
    if (instruction.coverage == Coverage::permute) return {};
    const std::vector<ArrayId> arrays = view_.arrays_of(instruction);
    const LaneMask lanes = whole.pattern->active.may;
    std::map<const SharedObject*, LaneMask> objects;
    if (arrays.size() == 1) {
      objects[object_at(view_.lowered(), arrays, address_of(whole, lowest_lane(lanes)))] = lanes;
    } else if (whole.is_known() && !arrays.empty()) {
      for (const unsigned lane : EachLane(lanes))
        objects[object_at(view_.lowered(), arrays, address_of(whole, lane))] |= lane_bit(lane);
    } else {
      for (const ArrayId& array : arrays) objects[object_at(view_.lowered(), array, 0)] = lanes;
    }
    has_lost_some_ |= objects.erase(nullptr) != 0 || !instruction.array();
    return objects;
  }

  /// None if the variable is not one of the arrays that are profiled, or is only a part that was split off one.
  std::optional<Visit> visit_to(const SharedObject& object, LaneMask lanes, Visit visit) const {
    const auto profile = std::ranges::find(profiles_, object.array, &ArrayProfile::id);
    if (profile == profiles_.end()) return std::nullopt;
    const ArrayShape& shape = profile->workload.shape;
    if (shape.elements() * shape.element_bytes != object.bytes) return std::nullopt;
    visit.profile = &*profile;
    profile->workload.start_in_line = object.start % kLineBytes;
    visit.lanes = lanes;
    // An address with an unknown part may seem to lie outside.
    const std::int64_t wrap = !visit.is_known() && object.bytes != 0 ? object.bytes : kWholeAddresses;
    for (const unsigned lane : EachLane(lanes))
      visit.offsets.push_back(static_cast<std::int32_t>(llvm::mod(address_of(visit, lane) - object.start, wrap)));
    return visit;
  }

  const KernelView& view_;
  std::vector<ArrayProfile>& profiles_;
  AccessProfile accesses_;
  bool has_lost_some_ = false;
};

std::size_t number_of_site(const SourceAccess& access, ArrayProfile& profile) {
  const TileUse* use = profile.tiles.use_at(access.location, access.calls);
  const SampledSite site{access.location,
                         use != nullptr ? std::optional<std::size_t>(use - profile.tiles.uses.data()) : std::nullopt,
                         access.tile};
  if (!llvm::is_contained(profile.sites, site)) profile.sites.push_back(site);
  return llvm::find(profile.sites, site) - profile.sites.begin();
}

void take_samples(const KernelView& view, const EvaluationRequest& request, std::vector<ArrayProfile>& profiles) {
  using Key = std::tuple<ArrayProfile*, InstructionShape, LaneMask, std::vector<std::int32_t>, CopySource, std::size_t>;
  std::map<Key, AccessSample> found;
  std::map<std::pair<ArrayProfile*, unsigned>, std::size_t> sites;
  Walk walk(view, request, profiles);
  for (ArrayProfile& profile : profiles) profile.is_sampled = walk.has_ended();
  if (!walk.has_ended()) return;
  keep_described_arrays(view, profiles);
  keep_later_arrays_aligned(view, profiles);
  walk.for_each([&](Visit& visit) {
    const MemoryInstruction& instruction = view.lowered().instructions[visit.instruction];
    const Pattern& pattern = *visit.pattern;
    note_runs(view, instruction, visit.is_known() ? visit.lanes : 0, visit.offsets, visit.profile->workload);
    if (instruction.coverage == Coverage::conflict_free) return;
    visit.profile->workload.shares_instructions |= visit.lanes != pattern.active.may;
    const bool is_aligned =
        llvm::all_of(visit.offsets, [&](std::int32_t at) { return at % instruction.shape.alignment() == 0; });
    if (pattern.scatter || !is_aligned || instruction.coverage == Coverage::unfollowed ||
        is_left_out(instruction, view.target())) {
      visit.profile->workload.leaves_out_data = true;
      return;
    }
    const SourceAccess& source = view.source_of(instruction);
    const auto [site, is_new] = sites.try_emplace({visit.profile, visit.instruction});
    if (is_new) site->second = number_of_site(source, *visit.profile);
    const AccessSample sample{instruction.shape,    visit.lanes,
                              visit.offsets,        0,
                              source.has_one_pitch, sure_source_of(pattern, instruction.shape, view.target()),
                              site->second,         source.bytes};
    found.try_emplace({visit.profile, sample.shape, sample.lanes, sample.offsets, sample.source, sample.site}, sample)
        .first->second.times += visit.times;
  });
  for (auto& [key, sample] : found) std::get<0>(key)->workload.samples.push_back(std::move(sample));
}

/// For an array whose subscripts cannot be proved, it is enough that no sample touches the padding. The order of the
/// accesses then checks the edit.
void note_unused_padding(ArrayProfile& profile) {
  const ArrayWorkload& workload = profile.workload;
  const ArrayShape& shape = workload.shape;
  if (!profile.source.refusal || shape.padding == 0 || workload.leaves_out_data) return;
  profile.padding_is_unused = llvm::all_of(workload.samples, [&](const AccessSample& sample) {
    return llvm::all_of(sample.offsets, [&](std::int64_t offset) {
      return (offset + sample.shape.bytes - 1) / shape.element_bytes % shape.row() < shape.row() - shape.padding;
    });
  });
}

void note_touches(const KernelView& as_written, const EvaluationRequest& request, std::vector<ArrayProfile>& profiles) {
  std::map<std::pair<ArrayProfile*, unsigned>, TouchedOffsets> found;
  Walk walk(as_written, request, profiles);
  walk.for_each([&](Visit& visit) {
    const ActiveLanes& active = visit.pattern->active;
    TouchedOffsets& touches = found[{visit.profile, visit.instruction}];
    touches.is_known &= visit.is_known();
    visit.profile->is_certain &= visit.is_known() && active.must == active.may;
    auto offset = visit.offsets.begin();
    for (const unsigned lane : EachLane(visit.lanes)) touches.offsets_and_lanes.emplace_back(*offset++, lane);
  });
  for (auto& [key, touches] : found) {
    llvm::sort(touches.offsets_and_lanes);
    touches.offsets_and_lanes.erase(llvm::unique(touches.offsets_and_lanes), touches.offsets_and_lanes.end());
    touches.is_known &= walk.is_complete();
    key.first->as_written.push_back(std::move(touches));
  }
  for (ArrayProfile& profile : profiles) profile.is_certain &= walk.is_complete() && !walk.has_assumed();
}

}  // namespace

std::vector<ArrayProfile> profile_arrays(const KernelView& view, const std::function<KernelView()>& as_written,
                                         EvaluationRequest request, bool launch_may_differ,
                                         std::vector<SurveyedArray> arrays, ProfilePurpose purpose) {
  const LoweredKernel& kernel = view.lowered();
  std::vector<ArrayProfile> profiles;
  for (auto& [id, source, shape, tiles] : arrays) {
    const std::int64_t spare =
        view.target().max_static_shared_bytes - static_cast<std::int64_t>(kernel.static_shared_bytes);
    profiles.push_back({.id = std::move(id),
                        .source = std::move(source),
                        .tiles = std::move(tiles),
                        .workload = {shape, {}, spare},
                        .is_certain = !launch_may_differ,
                        .padding_is_unused = shape.padding == 0,
                        .is_beside_dynamic = llvm::is_contained(
                            llvm::map_range(kernel.shared_objects, std::mem_fn(&SharedObject::bytes)), 0)});
  }
  if (profiles.empty()) return profiles;

  request.goal = SampleShared();
  request.steps /= kAdviceBudgetDivisor;
  if (purpose == ProfilePurpose::choose_layout) take_samples(view, request, profiles);
  llvm::for_each(profiles, note_unused_padding);
  if (llvm::none_of(profiles, [](const ArrayProfile& profile) { return !profile.source.refusal; })) return profiles;
  request.follows_sources = false;
  note_touches(as_written(), request, profiles);
  return profiles;
}

}  // namespace lds
