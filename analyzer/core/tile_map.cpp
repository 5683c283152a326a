#include "analyzer/core/tile_map.h"

#include <algorithm>
#include <ranges>

namespace lds {

const TileUse* TileMap::use_at(const Location& location, const CallChain& calls) const {
  std::vector<Location> places = {location};
  for (const CallSite& site : calls.sites) places.push_back(site.location);
  const auto nearness_of = [&](const TileUse& use) {
    double nearness = 0;
    for (const Location& own : use.places) {
      for (const Location& place : places) {
        if (own.line == place.line && own.file == place.file)
          nearness += 1 + (1.0 / (1 + std::max(own.column, place.column) - std::min(own.column, place.column)));
      }
    }
    return nearness;
  };
  const auto nearest = std::ranges::max_element(uses, {}, nearness_of);
  return nearest != uses.end() && nearness_of(*nearest) > 0 ? &*nearest : nullptr;
}

std::set<std::string> TileMap::kernels_reached() const {
  Reach all;
  for (const Knob& knob : knobs) all.join(knob.reach);
  for (const Tile& tile : tiles) {
    all.join(tile.reach);
    if (tile.tensor) all.join(tile.tensor->reach);
  }
  const auto symbols = std::views::keys(all.kernels);
  return {symbols.begin(), symbols.end()};
}

}  // namespace lds
