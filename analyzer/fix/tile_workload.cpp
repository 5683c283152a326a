#include "analyzer/fix/tile_workload.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace lds {
namespace {

std::int64_t end_of(const AccessSample& sample) {
  return std::ranges::max(sample.offsets) + std::int64_t{sample.shape.bytes};
}

}  // namespace

TileSplitter::TileSplitter(const FixTarget& array, std::size_t use)
    : array_(array), use_(use), profile_(array.uses()[use].profile()), whole_(array.workloads()[use]) {
  for (const AccessSample& sample : whole_.samples) {
    const TileUse* source = use_of(sample);
    if (source == nullptr) continue;
    const std::int64_t first = source->tile == 0 ? 0 : std::ranges::min(sample.offsets);
    TilePlace& place = places_.try_emplace(source->tile, first, first).first->second;
    place = {std::min(place.start, first), std::max(place.end, end_of(sample))};
  }
  for (TilePlace& place : llvm::make_second_range(places_)) {
    std::optional<std::int64_t> next;
    for (const TilePlace& other : llvm::make_second_range(places_)) {
      if (other.start >= place.end) next = std::min(next.value_or(other.start), other.start);
    }
    place.end = next.value_or(
        std::max(place.end, places_.size() == 1 ? whole_.shape.elements() * whole_.shape.element_bytes : 0));
  }
}

/// A library's access may stand where no use was seen. It is then taken for the only tile's.
const TileUse* TileSplitter::use_of(const AccessSample& sample) const {
  const std::vector<TileUse>& uses = map().uses;
  if (const std::optional<std::size_t> use = profile_.sites[sample.site].use) return &uses[*use];
  return !uses.empty() && llvm::all_equal(llvm::map_range(uses, std::mem_fn(&TileUse::tile))) ? &uses.front() : nullptr;
}

TileWorkload TileSplitter::gather(std::size_t tile, llvm::function_ref<bool(const TileUse&)> is_wanted) const {
  TileWorkload part{.use = use_, .tile = tile, .target = array_.uses()[use_].target};
  const std::int64_t start = places_.at(tile).start;
  ArrayWorkload& workload = part.workload;
  workload = {.spare_bytes = whole_.spare_bytes,
              .start_in_line = (whole_.start_in_line + start) % kLineBytes,
              .growth_step = whole_.growth_step,
              .free_bytes = whole_.free_bytes};
  for (AccessSample sample : whole_.samples) {
    const TileUse* source = use_of(sample);
    if (source == nullptr || source->tile != tile || !is_wanted(*source)) continue;
    for (std::int32_t& offset : sample.offsets) offset -= static_cast<std::int32_t>(start);
    part.sites.insert(sample.site);
    workload.samples.push_back(std::move(sample));
  }
  for (const ContiguousRun& run : whole_.runs) {
    if (run.bytes == 0 || (run.offset >= start && run.offset < places_.at(tile).end))
      workload.runs.insert({std::max<std::int64_t>(run.offset - start, 0), run.bytes, run.alignment});
  }
  return part;
}

TileWorkload TileSplitter::of_tile(std::size_t tile) const {
  TileWorkload part = gather(tile, [](const TileUse&) { return true; });
  const Tile& source = map().tiles[tile];
  const bool is_whole_array =
      whole_.shape.is_flat() && (tile == 0 || places_.size() == 1) && places_.at(tile).start == 0;
  part.workload.shape = {source.unit,
                         {is_whole_array ? whole_.shape.elements() * whole_.shape.element_bytes / source.unit : 0}};
  return part;
}

bool TileSplitter::writes_and_reads(std::size_t pitch) const {
  std::set<bool> directions;
  for (const AccessSample& sample : whole_.samples) {
    if (use_of(sample) != nullptr && use_of(sample)->pitches.contains(pitch))
      directions.insert(sample.shape.kind() == AccessKind::load);
  }
  return directions.size() == 2 || (!directions.empty() && !whole_.runs.empty());
}

/// The offset of a warp's part of a tile, say, is in only some of the accesses that have the tile's pitch.
bool TileSplitter::is_part_of_another(std::size_t pitch) const {
  const auto uses_with = [&](std::size_t wanted) {
    std::set<const TileUse*> uses;
    for (const TileUse& use : map().uses) {
      if (use.pitches.contains(wanted)) uses.insert(&use);
    }
    return uses;
  };
  const std::set<const TileUse*> own = uses_with(pitch);
  return llvm::any_of((*own.begin())->pitches, [&](std::size_t other) {
    const std::set<const TileUse*> others = uses_with(other);
    return others.size() > own.size() && std::ranges::includes(others, own);
  });
}

std::optional<TileWorkload> TileSplitter::of_pitch(std::size_t pitch) const {
  const Pitch& source = map().pitches[pitch];
  if (!writes_and_reads(pitch) || is_part_of_another(pitch)) return std::nullopt;
  const auto has_no_pitch = [&](const TileUse& use) {
    return llvm::none_of(use.pitches, [&](std::size_t other) { return writes_and_reads(other); });
  };
  if (llvm::any_of(gather(source.tile, has_no_pitch).workload.samples,
                   [&](const AccessSample& sample) { return end_of(sample) > source.bytes; }))
    return std::nullopt;

  TileWorkload part = gather(source.tile, [&](const TileUse& use) { return use.pitches.contains(pitch); });
  std::int64_t end = 0;
  for (const AccessSample& sample : part.workload.samples) end = std::max(end, end_of(sample));
  part.workload.shape = {source.unit, {llvm::divideCeilSigned(end, source.bytes), source.bytes / source.unit}};
  return part;
}

std::int64_t used_part_of_row(const ArrayWorkload& workload, std::int64_t row_bytes) {
  std::int64_t used = 0;
  for (const AccessSample& sample : workload.samples) {
    for (const std::int32_t offset : sample.offsets) used = std::max(used, (offset % row_bytes) + sample.shape.bytes);
  }
  return used;
}

}  // namespace lds
