#include "analyzer/frontend/parse/remembered_includes.h"

#include <llvm/Support/Path.h>

#include "analyzer/cache/serialise.h"
#include "analyzer/project/source_tokens.h"

namespace lds {

LDS_FIELDS(StandardIncludes, headers, digest)
LDS_FIELDS(RememberedIncludes::Entry, includes, cannot_move)

RememberedIncludes::RememberedIncludes(const Cache* cache, std::vector<std::string> command, const SourceFile& file)
    : cache_(cache) {
  if (cache == nullptr) return;
  command.back() = llvm::sys::path::parent_path(real_path(file.path));
  for (const IncludeDirective& include : includes_in(file.text)) command.emplace_back(include.name);
  key_of_folder_ = "standard includes of " + to_bytes(command);
  key_of_file_ = key_of_folder_ + real_path(file.path);
  std::optional<Cache::Entry> entry = cache->find(key_of_file_);
  if (!entry) entry = cache->find(key_of_folder_);
  if (entry) known_ = from_bytes<Entry>(entry->value);
}

void RememberedIncludes::learn(const StandardIncludes& movable, bool has_guess_failed) const {
  const bool is_known = movable == known_.includes;
  if (cache_ == nullptr || (is_known && !has_guess_failed)) return;
  const std::string entry = to_bytes(Entry{movable, is_known});
  cache_->keep(key_of_file_, entry);
  cache_->keep(key_of_folder_, entry);
}

}  // namespace lds
