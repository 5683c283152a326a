#include "analyzer/driver/recording_source_map.h"

#include <llvm/ADT/STLExtras.h>

#include "analyzer/driver/serialised_types.h"

namespace lds {

LDS_FIELDS(CallFrame, function, location)
LDS_FIELDS(AccessSite, frames, writes, array, array_name)

SourceAccess RecordingSourceMap::access_at(const Kernel& kernel, const AccessSite& site) const {
  Answers& answers = answers_[kernel.symbol];
  std::string question = to_bytes(site);
  if (const auto known = answers.find(question); known != answers.end()) return known->second;
  return answers.emplace(std::move(question), source_.access_at(kernel, site)).first->second;
}

bool RecordingSourceMap::still_gives(const Kernel& kernel, const Answers& answers) const {
  return llvm::all_of(answers, [&](const auto& asked) {
    return to_bytes(access_at(kernel, from_bytes<AccessSite>(asked.first))) == to_bytes(asked.second);
  });
}

}  // namespace lds
