#include "model/layout/layout_search.h"

#include <algorithm>
#include <bit>
#include <deque>
#include <map>
#include <random>
#include <ranges>
#include <set>

namespace lds {
namespace {

/// The share of the conflicts that a layout must take away to be worth a word.
constexpr double kLeastGain = 0.2;
/// What an instruction more counts as, in cycles. It keeps a wide access whole unless splitting it clearly pays.
constexpr double kSplitPenalty = 0.25;
constexpr std::size_t kSamplesRanked = 96;
constexpr std::size_t kShapesSolved = 4;
constexpr std::size_t kStridesTried = 3;
constexpr std::size_t kListedOfEachKind = 3;
constexpr std::int64_t kBankRowBytes = std::int64_t{32} * kBankBytes;
constexpr double kRounding = 1e-9;

/// A draw by weight, to rank many layouts by. The few that are kept are costed on all samples.
ArrayWorkload thinned(const ArrayWorkload& workload) {
  if (workload.samples.size() <= kSamplesRanked) return workload;
  std::vector<double> ends;
  ends.reserve(workload.samples.size());
  for (const AccessSample& sample : workload.samples) ends.push_back((ends.empty() ? 0 : ends.back()) + sample.times);
  const double stride = ends.back() / kSamplesRanked;
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same code must get the same edit.
  ArrayWorkload few{.shape = workload.shape,
                    .spare_bytes = workload.spare_bytes,
                    .runs = workload.runs,
                    .start_in_line = workload.start_in_line,
                    .growth_step = workload.growth_step,
                    .free_bytes = workload.free_bytes};
  for (std::size_t i = 0; i < kSamplesRanked; ++i) {
    const double at = stride * (static_cast<double>(i) + (static_cast<double>(random() % 1024) / 1024));
    few.samples.push_back(workload.samples[std::lower_bound(ends.begin(), ends.end() - 1, at) - ends.begin()]);
    few.samples.back().times = stride;
  }
  return few;
}

std::int64_t widest_access(std::span<const LayoutCase> cases) {
  unsigned widest = 1;
  for (const LayoutCase& each : cases) {
    for (const AccessSample& sample : each.workload->samples) widest = std::max(widest, sample.shape.alignment());
  }
  return widest;
}

/// The rows that a flat array may be thought of as having: powers of two, and the commonest distances between lanes.
std::set<std::int64_t> runs_in(const ArrayWorkload& workload) {
  std::map<std::int64_t, double> weights;
  std::int64_t last = 0;
  for (const AccessSample& sample : workload.samples) {
    last = std::max<std::int64_t>(last, std::ranges::max(sample.offsets));
    for (std::size_t lane = 1; lane < sample.offsets.size(); lane *= 2) {
      const std::int64_t gap = std::abs(sample.offsets[lane] - sample.offsets[0]);
      if (gap >= kBankRowBytes / 4 && gap % workload.shape.element_bytes == 0)
        weights[gap] += sample.times / static_cast<double>(lane);
    }
  }
  std::set<std::int64_t> runs;
  while (runs.size() < kStridesTried && !weights.empty()) {
    const auto commonest = std::ranges::max_element(weights, {}, [](const auto& entry) { return entry.second; });
    runs.insert(commonest->first / workload.shape.element_bytes);
    weights.erase(commonest);
  }
  for (std::int64_t run = 2; run * workload.shape.element_bytes <= last; run *= 2) {
    if (run * workload.shape.element_bytes >= kBankRowBytes / 2) runs.insert(run);
  }
  return runs;
}

/// Layouts of one family compete, and the best of each is kept. The families are in their order of preference.
auto family_of(const RatedLayout& rated) {
  const Layout& layout = rated.layout;
  // A gap of several elements takes as much arithmetic as one XOR, and takes memory as well.
  const bool is_plain = layout.terms.size() == 1 || layout.kind == Layout::Kind::padded_rows || layout.pad == 1;
  return std::tuple(rated.costs_block, rated.nearly_doubles(), rated.grows_much(), !is_plain, layout.kind,
                    layout.terms.size(), rated.splits);
}

class Judge {
 public:
  Judge(std::span<const LayoutCase> cases, const LayoutConstraints& constraints) : constraints_(constraints) {
    for (const LayoutCase& each : cases) {
      const LayoutCost before = cost_of(*each.workload, *each.target);
      const double share = before.cycles > 0 ? before.waste() / before.price() : 0;
      conflict_shares_ += share;
      cases_.emplace(share, std::pair(each, before));
    }
  }

  std::optional<RatedLayout> score(const Layout& layout) const {
    RatedLayout score{layout};
    for (const auto& [each, before] : cases_ | std::views::values) {
      const ArrayWorkload& workload = *each.workload;
      const std::int64_t extra = extra_bytes(layout, workload.shape);
      if (!suits(layout, workload.shape, constraints_.whole_bytes) || extra % workload.growth_step != 0 ||
          extra > (constraints_.grows ? workload.spare_bytes : 0))
        return std::nullopt;
      const std::optional<LayoutCost> after =
          cost_of(workload, *each.target, layout, constraints_.splits_accesses, before.price() * (1 + kRounding));
      // Neither are conflicts traded for split sectors, which can cost a kernel more time, nor the other way round.
      if (!after || after->excess_sectors > before.excess_sectors * (1 + kRounding) ||
          (before.excess_sectors > 0 && after->conflicts > before.conflicts * (1 + kRounding)))
        return std::nullopt;
      score.costs_block |= extra > workload.free_bytes;
      if (workload.samples.empty()) continue;
      // A layout that mends only some split sectors has missed their cause, such as a misaligned start.
      const double sectors_saved = after->excess_sectors == 0 ? before.excess_sectors : 0;
      score.gain += (before.cycles - after->cycles + sectors_saved -
                     (layout.kind != Layout::Kind::split_fields ? kSplitPenalty * after->splits : 0)) /
                    before.price();
      score.is_free &= after->waste() == 0;
      score.splits |= after->splits > 0;
      const std::int64_t between = layout.run != 0 ? layout.run : workload.shape.row();
      if (layout.pad != 0)
        score.growth = std::max(score.growth, static_cast<double>(layout.pad) / static_cast<double>(between));
    }
    if (conflict_shares_ == 0 || score.gain < kLeastGain * conflict_shares_) return std::nullopt;
    // A division is dear, and is worth it only where it is the very pitch that is wrong.
    if (!score.is_free && !std::has_single_bit(static_cast<std::uint64_t>(layout.run)) && layout.run != 0)
      return std::nullopt;
    score.gain /= conflict_shares_;
    return score;
  }

 private:
  /// With their present costs, by their share of conflicts. Most layouts harm the cleanest, and are dropped there.
  std::multimap<double, std::pair<LayoutCase, LayoutCost>> cases_;
  const LayoutConstraints& constraints_;
  double conflict_shares_ = 0;
};

void add_swizzles(std::span<const LayoutCase> cases, const LayoutConstraints& constraints,
                  std::vector<Layout>& layouts) {
  const bool has_padding =
      std::ranges::any_of(cases, [](const LayoutCase& each) { return each.workload->shape.padding != 0; });
  std::vector<std::vector<LayoutCase>> by_shape;
  for (const LayoutCase& each : cases) {
    const auto alike =
        std::ranges::find(by_shape, each.workload->shape, [](const auto& all) { return all[0].workload->shape; });
    (alike != by_shape.end() ? *alike : by_shape.emplace_back()).push_back(each);
  }
  by_shape.resize(std::min(by_shape.size(), kShapesSolved));
  for (const std::vector<LayoutCase>& alike : by_shape) {
    std::set<std::int64_t> widths = {std::max(widest_access(alike), constraints.whole_bytes)};
    if (constraints.splits_accesses) widths.insert(std::max<std::int64_t>(constraints.whole_bytes, kBankBytes));
    for (const std::int64_t bytes : widths) {
      std::ranges::move(solve_swizzles(alike, bytes, false), std::back_inserter(layouts));
      if (has_padding) std::ranges::move(solve_swizzles(alike, bytes, true), std::back_inserter(layouts));
    }
  }
  if (by_shape.size() == 1) return;
  // Instances that need different bits of the same term may all be served by one that has them all.
  std::map<std::tuple<bool, bool, int>, std::int64_t> masks;
  for (const Layout& layout : layouts) {
    if (layout.terms.size() == 1)
      masks[{layout.drops_padding, layout.terms[0].of_row, layout.terms[0].shift}] |= layout.terms[0].mask;
  }
  for (const auto& [term, mask] : masks) {
    const auto& [drops_padding, of_row, shift] = term;
    layouts.push_back(
        {.kind = Layout::Kind::swizzled, .terms = {{of_row, shift, mask}}, .drops_padding = drops_padding});
  }
}

/// Of those that do equally well, the earlier is the smaller.
std::vector<Layout> candidates_for(std::span<const LayoutCase> cases, const LayoutConstraints& constraints) {
  if (!constraints.choices.empty()) return constraints.choices;
  const ArrayWorkload& finest =
      *std::ranges::min(cases, {}, [](const LayoutCase& c) { return c.workload->shape.element_bytes; }).workload;
  const std::int64_t most = std::max<std::int64_t>(kBankRowBytes / finest.shape.element_bytes, 2);
  std::vector<Layout> layouts;
  for (std::int64_t pad = 1; pad < most && !finest.shape.is_flat(); ++pad) layouts.push_back({.pad = pad});
  if (!constraints.changes_indices) return layouts;
  std::set<std::int64_t> runs;
  for (const LayoutCase& each : cases) runs.merge(runs_in(*each.workload));
  if (!finest.shape.is_flat()) runs.erase(runs.lower_bound(finest.shape.row()), runs.end());
  for (std::int64_t pad = 1; pad < most; pad *= 2) {
    for (auto run = runs.rbegin(); run != runs.rend() && *run > pad; ++run)
      layouts.push_back({Layout::Kind::padded_runs, pad, *run});
  }
  add_swizzles(cases, constraints, layouts);
  if (constraints.splits_fields && finest.shape.has_fields) layouts.push_back({Layout::Kind::split_fields});
  return layouts;
}

std::vector<RatedLayout> in_order(std::vector<RatedLayout> rated) {
  std::vector<RatedLayout> ordered;
  while (!rated.empty()) {
    const RatedLayout best =
        std::ranges::max(rated, {}, [](const RatedLayout& each) { return std::pair(each.is_free, each.gain); });
    const auto simplest =
        std::ranges::find_if(rated, [&](const RatedLayout& each) { return each.does_as_well_as(best); });
    ordered.push_back(*simplest);
    rated.erase(simplest);
  }
  return ordered;
}

/// The same cases with fewer samples, which `storage` holds.
std::vector<LayoutCase> thinned(std::span<const LayoutCase> cases, std::deque<ArrayWorkload>& storage) {
  std::vector<LayoutCase> thin;
  for (const auto& [workload, target] : cases) thin.push_back({&storage.emplace_back(thinned(*workload)), target});
  return thin;
}

std::optional<LayoutCost> total_cost(std::span<const LayoutCase> cases, const Layout& layout,
                                     const LayoutConstraints& constraints) {
  LayoutCost total;
  for (const auto& [workload, target] : cases) {
    const std::optional<LayoutCost> cost = suits(layout, workload->shape, constraints.whole_bytes)
                                               ? cost_of(*workload, *target, layout, constraints.splits_accesses)
                                               : std::nullopt;
    if (!cost) return std::nullopt;
    total += *cost;
  }
  return total;
}

}  // namespace

std::vector<RatedLayout> search_layouts(std::span<const LayoutCase> cases, const LayoutConstraints& constraints,
                                        const Deadline& deadline) {
  std::deque<ArrayWorkload> storage;
  const std::vector<LayoutCase> thin = thinned(cases, storage);
  const Judge rough(thin, constraints);
  std::map<decltype(family_of({})), RatedLayout> best;
  for (const Layout& layout : candidates_for(thin, constraints)) {
    deadline.check();
    const std::optional<RatedLayout> score = rough.score(layout);
    if (!score) continue;
    RatedLayout& holder = best.try_emplace(family_of(*score), *score).first->second;
    if (score->gain > holder.gain + kRounding) holder = *score;
  }

  const Judge exact(cases, constraints);
  std::vector<RatedLayout> scores;
  for (const auto& [family, score] : best) {
    deadline.check();
    if (std::optional<RatedLayout> confirmed = exact.score(score.layout)) scores.push_back(std::move(*confirmed));
  }
  return in_order(std::move(scores));
}

std::vector<Layout> cute_swizzles() {
  constexpr int kBitsOfBankRow = 7;
  constexpr int kLongestShift = 9;
  std::vector<Layout> layouts;
  for (int bits = 1; bits < kBitsOfBankRow - 1; ++bits) {
    for (int base = kBitsOfBankRow - bits; base >= 0; --base) {
      for (int shift = bits; shift <= kLongestShift; ++shift)
        layouts.push_back(CuteSwizzle{bits, base, shift}.layout());
    }
  }
  return layouts;
}

std::vector<TriedLayout> list_tried_layouts(std::span<const LayoutCase> cases, const LayoutConstraints& constraints) {
  std::deque<ArrayWorkload> storage;
  const std::vector<LayoutCase> thin = thinned(cases, storage);
  std::multimap<std::pair<Layout::Kind, double>, Layout> by_price;
  for (const Layout& layout : candidates_for(thin, constraints)) {
    const std::optional<LayoutCost> cost = total_cost(thin, layout, constraints);
    by_price.emplace(std::pair(layout.kind, cost ? cost->price() : HUGE_VAL), layout);
  }
  std::vector<TriedLayout> tried;
  std::map<Layout::Kind, std::size_t> listed;
  for (const Layout& layout : by_price | std::views::values) {
    const bool is_new = std::ranges::find(tried, layout, &TriedLayout::layout) == tried.end();
    if (is_new && listed[layout.kind]++ < kListedOfEachKind)
      tried.push_back({layout, total_cost(cases, layout, constraints)});
  }
  return tried;
}

}  // namespace lds
