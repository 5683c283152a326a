#pragma once

#include <array>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <llvm/ADT/STLFunctionalExtras.h>
#include "analyzer/project/source_file.h"

namespace lds {

/// The headers of the C++ library that take long to read, and that may be included in any order.
inline constexpr auto kHeavyStandardHeaders = std::to_array<std::string_view>(
    {"algorithm", "array",    "chrono",    "cmath",  "complex", "deque", "fstream",       "functional",    "iomanip",
     "iostream",  "iterator", "list",      "map",    "memory",  "mutex", "numeric",       "random",        "regex",
     "set",       "sstream",  "stdexcept", "string", "thread",  "tuple", "unordered_map", "unordered_set", "vector"});

/// Those of them that a file includes before any code or macro of the user's, which they could else change the meaning
/// of. If such an #include is of one of the user's headers, that header's own first ones count too.
std::set<std::string> standard_headers_of(SourceFile file, const std::vector<std::string>& folders,
                                          llvm::function_ref<std::string(const std::string& path)> text_of);

}  // namespace lds
