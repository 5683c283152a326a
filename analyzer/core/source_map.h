#pragma once

#include <string>
#include <vector>

#include "analyzer/core/kernel.h"
#include "model/prediction/array_id.h"

namespace lds {

/// A memory access as the user wrote it. It stands at the call that chose its address, if that is not the access
/// itself.
struct SourceAccess {
  Location location;
  Excerpt excerpt;
  std::string array;                ///< The name of the array, or else that of the pointer through which it is reached.
  std::string formula;              ///< Such as "word = 32*threadIdx.x + threadIdx.y", if the expression shows it.
  bool in_library_storage = false;  ///< A library has laid the memory out for its own use, as CUB does.
  bool has_one_pitch = false;       ///< It is a call of wmma or rocWMMA, which find the lanes' addresses themselves.
  ArrayId array_id;
  CallChain calls;
  std::string tile;    ///< The name that its part of the array goes by, if that is another.
  unsigned bytes = 0;  ///< The size of the expression's type, or 0 if that is not known.

  /// The innermost place in the user's files. A compiler's line table and an edit speak of this one.
  Location written_at() const { return calls.written_at(location); }
};

/// A point in one function, as debug information gives it.
struct CallFrame {
  std::string function;  ///< Its symbol.
  Location location;
};

/// What compiled code tells of one of its accesses.
struct AccessSite {
  /// The access itself, and then each call through which it was inlined, up to the kernel. If it is empty, the site
  /// stands for the kernel as a whole.
  std::vector<CallFrame> frames;
  bool writes = false;
  ArrayId array;  ///< Empty unless the access is always to the same array in shared memory.
  std::string array_name;
};

/// The way back from compiled code to the source. It is all that the stages after the frontend know of the source, so
/// they need no Clang, and they work as well on IR that comes from elsewhere.
class SourceMap {
 public:
  SourceMap() = default;
  SourceMap(const SourceMap&) = delete;
  SourceMap& operator=(const SourceMap&) = delete;
  virtual ~SourceMap() = default;

  virtual SourceAccess access_at(const Kernel& kernel, const AccessSite& site) const = 0;
};

}  // namespace lds
