#pragma once

#include <string>
#include <vector>

#include "analyzer/cache/cache.h"
#include "analyzer/frontend/clang/standard_includes.h"
#include "analyzer/project/source_file.h"

namespace lds {

/// What the cache knows of a file's standard includes. A file that is new to it starts with those of another in its
/// folder that has the same flags and the same #include lines. Either is a guess, which each parse checks.
class RememberedIncludes {
 public:
  /// `cache` may be null.
  RememberedIncludes(const Cache* cache, std::vector<std::string> command, const SourceFile& file);

  StandardIncludes guess() const { return known_.cannot_move ? StandardIncludes() : known_.includes; }

  /// `movable` is what the parse that is kept has found.
  void learn(const StandardIncludes& movable, bool has_guess_failed) const;

  struct Entry {
    StandardIncludes includes;
    bool cannot_move = false;  ///< Moving exactly these was tried, and it changed the code.
  };

 private:
  const Cache* cache_;
  std::string key_of_file_;
  std::string key_of_folder_;
  Entry known_;
};

}  // namespace lds
