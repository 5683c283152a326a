#pragma once

#include <source_location>
#include <stdexcept>
#include <string>

namespace lds {

/// An assertion that is on in every build, since a wrong count is worse than none. If the invariant does not hold, the
/// file at hand ends with an internal failure that names it.
inline void check_invariant(bool holds, const char* invariant,
                            const std::source_location where = std::source_location::current()) {
  if (holds) [[likely]]
    return;
  const std::string path = where.file_name();
  throw std::logic_error(path.substr(path.rfind('/') + 1) + ":" + std::to_string(where.line()) +
                         ": it does not hold that " + invariant);
}

}  // namespace lds
