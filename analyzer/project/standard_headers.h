#pragma once

#include <array>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/project/source_file.h"

namespace lds {

/// The headers of the C++ library that take long to read, and mean the same wherever a file includes them.
inline constexpr auto kHeavyStandardHeaders = std::to_array<std::string_view>(
    {"algorithm", "array",    "chrono",    "cmath",  "complex", "deque", "fstream",       "functional",    "iomanip",
     "iostream",  "iterator", "list",      "map",    "memory",  "mutex", "numeric",       "random",        "regex",
     "set",       "sstream",  "stdexcept", "string", "thread",  "tuple", "unordered_map", "unordered_set", "vector"});

/// Those of them that a file includes in every build, directly or through the user's headers in `folders`. There are
/// none if one of those files sets a macro that configures the library.
std::set<std::string> standard_headers_of(const SourceFile& file, const std::vector<std::string>& folders);

}  // namespace lds
