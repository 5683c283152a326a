#pragma once

#include <string>
#include <vector>

#include "analyzer/cache/cache.h"
#include "analyzer/frontend/clang/standard_includes.h"
#include "analyzer/project/source_file.h"

namespace lds {

/// What the cache knows of a file's standard includes. The files of a folder share that if they have the same flags and
/// the same #include lines. It is a guess, which each parse checks.
class RememberedIncludes {
 public:
  /// `cache` may be null.
  RememberedIncludes(const Cache* cache, std::vector<std::string> command, const SourceFile& file);

  StandardIncludes guess() const { return known_.value_or(StandardIncludes()); }

  /// Takes what a parse has found that read the headers where they stand.
  void learn(const StandardIncludes& found, bool has_guess_failed) const;

 private:
  const Cache* cache_;
  std::string key_;
  std::optional<StandardIncludes> known_;
};

}  // namespace lds
