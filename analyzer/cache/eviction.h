#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "analyzer/cache/own_file.h"

namespace lds {

/// No file is removed whose name does not start so.
inline constexpr std::string_view kEntryPrefix = "lds-cache-entry-";

/// To be called before an entry of `bytes` is written. It removes what was used longest ago, so that the folder stays
/// within `most_bytes`.
void make_room(const std::string& folder, std::uint64_t most_bytes, std::uint64_t bytes);

/// Puts an entry last in line for removal.
void note_use(const OwnFile& entry);

}  // namespace lds
