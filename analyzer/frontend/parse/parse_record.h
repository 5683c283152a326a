#pragma once

#include <string>

#include "analyzer/frontend/parse/parse_recipe.h"

namespace lds {

/// One run of Clang, for `--dump=parses`.
struct ParseRecord {
  enum class Reason : std::uint8_t {
    first,
    by_recipe,
    more_headers,
    patches,
    all_bodies,
    host_side,
    as_clang,
    build_file
  };

  Reason reason = Reason::first;
  std::string architecture;
  HeaderSet headers = HeaderSet::stand_ins;
  double seconds = 0;
  bool has_preamble = false;
};

}  // namespace lds
