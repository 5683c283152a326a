#include "analyzer/evaluate/evaluation_memo.h"

#include <llvm/ADT/STLExtras.h>

#include "analyzer/cache/serialise.h"

namespace lds {

LDS_FIELDS(CountGlobal, sector_bytes, measures_traffic)
LDS_FIELDS(RecordSequence, is_for_check, stands_for_all, most_executions)

namespace {

constexpr std::size_t kMostEntries = 64;

/// All of a request that an evaluation depends on, if it reads only these parameters. The bindings name every field, so
/// that a new one is not forgotten here.
std::string key_of(const EvaluationRequest& request, const std::set<unsigned>& read) {
  const auto& [goal, parameters, launch, block, wave_size, steps, assumes, plain_walk, follows_sources] = request;
  const auto& [location, grid, written_block, values, displacements, cluster, shared_bytes] = launch;
  std::string key =
      to_bytes(goal.index(), grid, cluster, block, wave_size, steps, assumes, plain_walk, follows_sources);
  if (const auto* global = std::get_if<CountGlobal>(&goal)) key += to_bytes(*global);
  if (const auto* sequence = std::get_if<RecordSequence>(&goal)) key += to_bytes(*sequence);
  for (const auto* known : {&values, &displacements}) {
    for (const unsigned index : read)
      key += to_bytes(known->contains(index) ? std::optional(known->at(index)) : std::nullopt);
  }
  return key;
}

}  // namespace

AccessProfile EvaluationMemo::evaluate(const LoweredKernel& kernel, const EvaluationRequest& request) {
  const auto known = llvm::find_if(entries_, [&](const Entry& entry) {
    const std::set<unsigned>& read = entry.profile.parameters_read;
    return entry.kernel == &kernel && key_of(entry.request, read) == key_of(request, read);
  });
  if (known != entries_.end()) return known->profile;
  std::erase_if(entries_, [&](const Entry& entry) { return entry.kernel != &kernel; });
  if (entries_.size() == kMostEntries) entries_.pop_front();
  return entries_.emplace_back(&kernel, request, lds::evaluate(kernel, request)).profile;
}

}  // namespace lds
