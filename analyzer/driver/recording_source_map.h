#pragma once

#include <llvm/ADT/StringMap.h>

#include <map>
#include <string>

#include "analyzer/core/source_map.h"

namespace lds {

/// Stands before a source map, and keeps its answers. An analysis knows nothing else of the source, so its result holds
/// for as long as these answers do.
class RecordingSourceMap : public SourceMap {
 public:
  /// By the bytes of the AccessSite.
  using Answers = std::map<std::string, SourceAccess>;

  explicit RecordingSourceMap(const SourceMap& source) : source_(source) {}

  SourceAccess access_at(const Kernel& kernel, const AccessSite& site) const override;

  /// All that has been asked about a kernel.
  const Answers& answers_for(const Kernel& kernel) const { return answers_[kernel.symbol]; }

  /// Whether the source gives these answers now.
  bool still_gives(const Kernel& kernel, const Answers& answers) const;

 private:
  const SourceMap& source_;
  mutable llvm::StringMap<Answers> answers_;
};

}  // namespace lds
