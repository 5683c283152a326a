#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "analyzer/core/tile_map.h"

namespace lds {

class ParsedFile;

/// Reads off a file's source how its kernels lay out their shared arrays.
class TileSurvey {
 public:
  explicit TileSurvey(const ParsedFile& parsed);
  TileSurvey(const TileSurvey&) = delete;
  TileSurvey& operator=(const TileSurvey&) = delete;
  ~TileSurvey();

  /// The name of the tile that an access is to. It is empty if that is the array itself, or is not known.
  std::string name_at(const std::string& kernel_symbol, const ArrayId& array, const Location& location,
                      const CallChain& calls);

  /// It has no tiles unless the kernel's own code names the array.
  TileMap map_of(const std::string& kernel_symbol, const std::optional<Location>& launched_at, const ArrayId& array);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace lds
