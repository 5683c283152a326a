#include "analyzer/fix/layout_advice.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>

#include <limits>
#include <map>

namespace lds {
namespace {

using enum Refusal::Kind;

std::optional<Layout> best_for(std::span<const LayoutCase> cases, const FixTarget& array, const LayoutSearch& search) {
  const std::vector<RatedLayout> layouts = search(cases, {.whole_bytes = array.source().whole_bytes});
  return layouts.empty() ? std::nullopt : std::optional(layouts.front().layout);
}

bool has_tiles(const FixTarget& array) {
  return llvm::any_of(array.uses(), [](const FixTarget::Use& use) {
    const TileMap& map = use.profile().tiles;
    return llvm::any_of(map.uses, [&](const TileUse& each) {
      return each.tile != 0 || map.tiles.front().tensor || (map.pitches.size() > 1 && map.tiles.front().has_rows);
    });
  });
}

/// The best for each tile.
std::vector<Proposal> best_for_each_tile(const FixTarget& array, const LayoutSearch& search) {
  std::vector<Proposal> best;
  for (Proposal& proposal : propose_edits(array, search)) {
    if (!proposal.forecasts.empty() &&
        llvm::none_of(best, [&](const Proposal& other) { return other.overlaps(proposal); }))
      best.push_back(std::move(proposal));
  }
  return best;
}

Refusal why_left_to_user(const FixTarget& array, const Layout& layout) {
  if (layout.pad * 2 > (layout.run != 0 ? layout.run : array.workloads().front().shape.row()))
    return Refusal{nearly_doubles};
  if (layout.kind == Layout::Kind::split_fields) return Refusal{changes_type};
  if (layout.changes_indices() && array.source().index_refusal) return *array.source().index_refusal;
  return array.constraints().grows ? Refusal{not_writable} : Refusal{beside_dynamic_memory};
}

/// Each kernel by itself, on all its architectures.
std::vector<std::pair<std::size_t, Layout>> best_for_each_kernel(const FixTarget& array, const LayoutSearch& search) {
  std::vector<std::pair<std::size_t, Layout>> by_use;
  const std::vector<LayoutCase> cases = array.cases();
  std::map<std::string, std::vector<std::size_t>> by_kernel;
  for (const auto& [index, use] : llvm::enumerate(array.uses()))
    by_kernel[use.launch->prediction.name].push_back(index);
  for (const std::vector<std::size_t>& indices : llvm::make_second_range(by_kernel)) {
    if (indices.size() == cases.size()) break;
    const auto own = llvm::map_to_vector(indices, [&](std::size_t index) { return cases[index]; });
    const std::optional<Layout> layout = best_for(own, array, search);
    if (!layout) continue;
    for (const std::size_t index : indices) by_use.emplace_back(index, *layout);
  }
  return by_use;
}

Refusal why_nothing_helps(const FixTarget& array, const LayoutSearch& search) {
  std::vector<ArrayWorkload> roomy = array.workloads();
  std::vector<LayoutCase> cases = array.cases();
  for (auto&& [workload, each] : llvm::zip(roomy, cases)) {
    workload.spare_bytes = std::numeric_limits<std::int64_t>::max();
    each.workload = &workload;
  }
  if (const std::optional<Layout> layout = best_for(cases, array, search))
    return Refusal{no_room, describe(*layout, roomy.front().shape)};
  const ArrayWorkload tightest = std::ranges::max(roomy, {}, &ArrayWorkload::growth_step);
  for (ArrayWorkload& workload : roomy) workload.growth_step = 1;
  if (tightest.growth_step > 1 && best_for(cases, array, search))
    return Refusal{
        .kind = moves_neighbour, .subject = tightest.aligned_neighbour, .detail = std::to_string(tightest.growth_step)};
  const auto kept = llvm::find_if(roomy, [](const ArrayWorkload& workload) { return !workload.runs.empty(); });
  for (ArrayWorkload& workload : roomy) workload.runs.clear();
  if (kept != roomy.end() && best_for(cases, array, search)) return Refusal{must_stay_contiguous, kept->kept_whole_by};
  if (llvm::all_of(cases, [](const LayoutCase& each) { return cost_of(*each.workload, *each.target).waste() == 0; }))
    return Refusal{llvm::any_of(roomy, std::mem_fn(&ArrayWorkload::shares_instructions)) ? conflict_between_arrays
                                                                                         : addresses_unknown};
  return Refusal{no_layout_helps};
}

}  // namespace

LayoutAdvice find_layout_advice(const FixTarget& array, const std::optional<Refusal>& refusal,
                                const LayoutSearch& search) {
  const bool is_tiled = has_tiles(array);
  const bool is_of_source = array.source().refusal && !(refusal && (is_tiled || array.is_dynamic()));
  const std::optional<Refusal>& known = is_of_source ? array.source().refusal : refusal;
  if (std::vector<Proposal> own = is_tiled ? best_for_each_tile(array, search) : std::vector<Proposal>(); !own.empty())
    return {.refusal = known.value_or(Refusal{not_writable}), .for_tiles = std::move(own)};
  if (const std::optional<Layout> layout = best_for(array.cases(), array, search))
    return {known.value_or(why_left_to_user(array, *layout)), layout};
  auto by_use = best_for_each_kernel(array, search);
  if (by_use.empty()) return {why_nothing_helps(array, search)};
  return {.refusal = known.value_or(Refusal{instances_disagree}), .by_use = std::move(by_use)};
}

}  // namespace lds
