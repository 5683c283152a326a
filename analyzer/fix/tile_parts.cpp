#include "analyzer/fix/tile_parts.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <bit>

namespace lds {

double waste_of(const Parts& parts) {
  double waste = 0;
  for (const TileWorkload* part : parts) waste += cost_of(part->workload, *part->target).waste();
  return waste;
}

std::vector<LayoutCase> cases_of(const Parts& parts) {
  std::vector<LayoutCase> cases;
  llvm::append_range(cases, llvm::map_range(parts, std::mem_fn(&TileWorkload::as_case)));
  return cases;
}

void cover(const Parts& parts, const Layout& layout, Proposal& proposal) {
  for (const TileWorkload* part : parts) {
    for (const std::size_t site : part->sites) proposal.sites.emplace(part->use, site);
    const LayoutCost before = cost_of(part->workload, *part->target);
    proposal.forecasts.push_back({part->use, before,
                                  cost_of(part->workload, *part->target, layout, /*may_split=*/true).value_or(before),
                                  extra_bytes(layout, part->workload.shape)});
  }
}

TileParts::TileParts(const FixTarget& array, const LayoutSearch& search) : array_(array), search_(search) {
  for (std::size_t use = 0; use < array.uses().size(); ++use) splitters_.emplace_back(array, use);
  for (const auto& [use, splitter] : llvm::enumerate(splitters_)) {
    const TileMap& map = splitter.map();
    for (const std::size_t tile : llvm::make_first_range(splitter.places())) {
      const std::optional<TensorLayout>& tensor = map.tiles[tile].tensor;
      Parts& parts = tensor ? by_tensor_[{key_of(tensor->definition.value_or(Phrase())), tensor->definition ? 0 : use}]
                            : by_tile_[map.tiles[tile].declaration];
      parts.push_back(&parts_.emplace_back(splitter.of_tile(tile)));
    }
    for (const auto& [index, pitch] : llvm::enumerate(map.pitches)) {
      std::optional<TileWorkload> part = splitter.of_pitch(index);
      if (!part) continue;
      pitches_[&parts_.emplace_back(std::move(*part))] = &pitch;
      by_pitch_[{map.tiles[pitch.tile].declaration, key_of(pitch.phrase), pitch.phrase.file.empty() ? index : 0}]
          .push_back(&parts_.back());
    }
  }
}

std::string TileParts::of_tile(const TileWorkload* part) const {
  std::string name = part->tile != 0 ? tile_of(part).name : "";
  for (const std::size_t site : part->sites) {
    if (name.empty() && tile_of(part).tensor) name = array_.uses()[part->use].profile().sites[site].tile;
  }
  return name.empty() ? "" : fmt::format(" of '{}'", name);
}

std::string TileParts::describe_for(const TileWorkload* part, const Layout& layout) const {
  std::string words = describe(layout, part->workload.shape);
  const std::size_t at = layout.changes_indices() ? words.find(':') : words.find(" by ");
  return words.insert(at, of_tile(part));
}

/// The API wants each fragment to start on a multiple of 32 bytes, although its instructions need only 16.
bool TileParts::misaligns_wmma(const Parts& parts, const Layout& layout) const {
  constexpr std::int64_t kAlignment = 32;
  return llvm::any_of(parts, [&](const TileWorkload* part) {
    return llvm::any_of(part->workload.samples, [&](const AccessSample& sample) {
      const std::optional<std::size_t> use = array_.uses()[part->use].profile().sites[sample.site].use;
      const std::int64_t start = std::ranges::min(sample.offsets);
      return use && map_of(part).uses[*use].is_of_wmma &&
             (offset_in(layout, part->workload.shape, start) - start) % kAlignment != 0;
    });
  });
}

std::optional<RatedLayout> TileParts::best_for(const Parts& parts, LayoutConstraints constraints,
                                               llvm::function_ref<bool(const Layout&)> is_wanted) const {
  constraints.splits_fields = false;
  // A pitch keeps each access as it is written, but the compiler may merge fewer of them.
  constraints.splits_accesses = !constraints.changes_indices;
  for (const TileWorkload* part : parts) {
    for (const AccessSample& sample : part->workload.samples) {
      // A mapped index moves all that is written as one vector, even if the compiler splits that.
      const unsigned whole =
          constraints.changes_indices ? sample.written_bytes : std::min(sample.written_bytes, sample.shape.bytes);
      if (std::has_single_bit(sample.written_bytes) &&
          std::cmp_greater(sample.written_bytes, part->workload.shape.element_bytes))
        constraints.whole_bytes = std::max<std::int64_t>(constraints.whole_bytes, whole);
    }
  }
  for (const RatedLayout& rated : search_(cases_of(parts), constraints)) {
    if (!rated.nearly_doubles() && !misaligns_wmma(parts, rated.layout) && (!is_wanted || is_wanted(rated.layout)))
      return rated;
  }
  return std::nullopt;
}

std::pair<const Knob*, std::int64_t> TileParts::best_knob_of(const TileWorkload* part) const {
  const Pitch& pitch = *pitches_.at(part);
  const auto rank_of = [&](const auto& entry) {
    const Knob& knob = map_of(part).knobs[entry.first];
    const std::string& text = knob.definition.span.text;
    return std::tuple(entry.second, !llvm::isDigit(text.front()), knob.value, text == knob.name);
  };
  const auto best = std::ranges::min_element(pitch.knobs, {}, rank_of);
  return best != pitch.knobs.end() ? std::pair(&map_of(part).knobs[best->first], best->second / pitch.unit)
                                   : std::pair<const Knob*, std::int64_t>();
}

}  // namespace lds
