#pragma once

#include <string>

#include "model/prediction/location.h"

namespace clang {
class FunctionDecl;
}

namespace lds {

/// A memory access as the user wrote it.
struct SourceAccess {
  Location location;
  Excerpt excerpt;
  std::string array;
  std::string formula;         ///< Such as "word = 32*threadIdx.x + threadIdx.y", if the expression shows it.
  bool in_library = false;     ///< The place is the user's call, and the access is in a system header.
  bool has_one_pitch = false;  ///< It is a call of wmma or rocWMMA, which find the lanes' addresses themselves.
};

/// What the IR tells of an access: a point in a function, and what may tell apart the expressions at that point.
struct AccessClues {
  unsigned line = 0;
  unsigned column = 0;
  bool writes = false;
  std::string array;
};

SourceAccess find_source_access(const clang::FunctionDecl& function, const AccessClues& clues);

}  // namespace lds
