#include "analyzer/fix/hints.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include "model/layout/remedies.h"
#include "support/text.h"

namespace lds {
namespace {

/// The kind's name, and the advice.
std::pair<std::string, std::string> words_for(const Remedy& remedy, const std::string& line, const std::string& tile) {
  using enum Remedy::Kind;
  switch (remedy.kind) {
    case align_vector:
      return {
          "align-vector",
          fmt::format("at {1}, this {0}-byte access is split, as its alignment is not known; declare the array and the "
                      "vector type `alignas({0})`, and pass the address through `__builtin_assume_aligned(p, {0})`",
                      remedy.bytes, line)};
    case merge_reads:
      return {"merge-reads",
              fmt::format(
                  "the narrow reads at {} would be free as one aligned {}-byte read; load them through a vector type",
                  line, remedy.bytes)};
    case widen_reads:
      return {"widen-reads", fmt::format("{}-byte reads at {} would be free; let each lane take that many consecutive "
                                         "bytes, if the order of the elements is yours to choose",
                                         remedy.bytes, line)};
    case align_tile: break;
  }
  return {"align-tile",
          fmt::format("'{}' is misaligned, which splits the copies at {}; start it on a multiple of {} bytes", tile,
                      line, remedy.bytes)};
}

WeighedCycles weighed(const LayoutCost& cost) { return {cost.cycles, cost.conflicts, cost.excess_sectors}; }

}  // namespace

std::vector<Hint> find_hints(const FixTarget& array, const Layout& layout) {
  std::vector<Hint> hints;
  for (const auto& [use, subject] : llvm::zip_equal(array.uses(), array.cases())) {
    for (const Remedy& remedy : find_remedies(subject, layout)) {
      const SampledSite& site = use.profile().sites[remedy.site];
      auto [kind, message] = words_for(remedy, cite(site.location, array.source().location.file),
                                       site.tile.empty() ? array.source().name : site.tile);
      if (llvm::any_of(hints, [&](const Hint& other) { return other.kind == kind && other.location == site.location; }))
        continue;
      const double sectors = remedy.before.excess_sectors - remedy.after.excess_sectors;
      message += fmt::format(" (from {} cycles to {}{})", grouped(remedy.before.cycles), grouped(remedy.after.cycles),
                             sectors > 0 ? fmt::format(", and {} fewer sectors", grouped(sectors)) : "");
      hints.push_back({kind, site.location, message, remedy.before.cycles - remedy.after.cycles, sectors});
    }
  }
  return hints;
}

void add_rejected_layouts(const FixTarget& array, Fix& fix) {
  const std::vector<LayoutCase> cases = array.cases();
  if (llvm::any_of(array.workloads(), [](const ArrayWorkload& workload) { return workload.samples.empty(); })) return;
  for (const auto& [workload, target] : cases) fix.cycles_as_is += weighed(cost_of(*workload, *target));
  for (const auto& [layout, cost] : list_tried_layouts(cases, {.whole_bytes = array.source().whole_bytes}))
    fix.rejected.push_back(
        {describe(layout, array.workloads().front().shape), cost ? std::optional(weighed(*cost)) : std::nullopt});
}

}  // namespace lds
