#pragma once

#include <vector>

#include <cstdint>
#include <map>
#include "support/process.h"

namespace lds::benchmark {

/// The rows that a source is timed for. A line such as `[production]` starts each part of the list.
enum class Section : std::uint8_t { edited, confirmed, production, production_hip, large, folders };

/// A line of the list that the user gives.
struct ListedSource {
  Path folder;  ///< To run in.
  Path path;    ///< A file, or a folder that is linted as a repository.
  Words flags;
};

using SourceList = std::map<Section, std::vector<ListedSource>>;

/// Throws InputError.
SourceList read_list(const Path& list);

}  // namespace lds::benchmark
