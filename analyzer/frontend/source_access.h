#pragma once

#include <string>

#include "analyzer/core/source_map.h"

namespace clang {
class FunctionDecl;
}

namespace lds {

/// What the IR tells of an access: a point in a function, and what may tell apart the expressions at that point.
struct AccessClues {
  unsigned line = 0;
  unsigned column = 0;
  bool writes = false;
  std::string array;
};

SourceAccess find_source_access(const clang::FunctionDecl& function, const AccessClues& clues);

}  // namespace lds
