#include "analyzer/frontend/parse/remembered_includes.h"

#include <llvm/Support/Path.h>

#include "analyzer/cache/serialise.h"
#include "analyzer/project/source_tokens.h"

namespace lds {

LDS_FIELDS(StandardIncludes, headers, digest)

RememberedIncludes::RememberedIncludes(const Cache* cache, std::vector<std::string> command, const SourceFile& file)
    : cache_(cache) {
  if (cache == nullptr) return;
  command.back() = llvm::sys::path::parent_path(real_path(file.path));
  for (const IncludeDirective& include : includes_in(file.text)) command.emplace_back(include.name);
  key_ = "standard includes of " + to_bytes(command);
  if (const std::optional<Cache::Entry> entry = cache->find(key_)) known_ = from_bytes<StandardIncludes>(entry->value);
}

void RememberedIncludes::learn(const StandardIncludes& found, bool has_guess_failed) const {
  if (cache_ == nullptr || (!has_guess_failed && (known_ || found.headers.empty()))) return;
  // If the guess was up to date and has failed all the same, moving these headers changes the code.
  cache_->keep(key_, to_bytes(found == known_ ? StandardIncludes() : found));
}

}  // namespace lds
