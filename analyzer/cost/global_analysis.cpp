#include "analyzer/cost/global_analysis.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <cmath>

#include "analyzer/cost/pattern_cost.h"

namespace lds {
namespace {

/// Sectors are a side matter, so they get this fraction of the steps.
constexpr std::int64_t kBudgetDivisor = 10;

struct GlobalRow {
  GlobalAccess access;
  const SourceAccess* source = nullptr;
  // Sums over the executions whose addresses are known.
  double requests = 0;
  double sectors = 0;
  double fewest_sectors = 0;
  double distinct_bytes = 0;
  Cause taken_as_large;
};

class GlobalAnalyser {
 public:
  GlobalAnalyser(const KernelView& view, const AccessProfile& profile) : view_(view), profile_(profile) {}

  void analyse(LaunchResult& result) {
    Totals& totals = result.prediction.totals;
    for (const auto& [index, work] : llvm::enumerate(profile_.alternatives)) {
      std::map<const GlobalRow*, std::pair<Count, Count>> by_row;
      Count loaded;
      Count stored;
      for (const Execution& execution : work.executions) {
        GlobalRow& row = row_of(view_.lowered().instructions[execution.instruction]);
        const auto [requests, sectors] = add(execution, row);
        by_row[&row].first += requests;
        by_row[&row].second += sectors;
        (row.access.kind == AccessKind::load ? loaded : stored) += sectors;
      }
      const auto fold = [&, first = index == 0](Count& so_far, const Count& next) {
        so_far = first ? next : either(so_far, next);
        if (profile_.ending != Ending::complete) so_far = Count::unknown();
      };
      for (GlobalRow& row : llvm::make_second_range(rows_)) {
        fold(row.access.requests, by_row[&row].first);
        fold(row.access.sectors, by_row[&row].second);
      }
      fold(totals.global_load_sectors, loaded);
      fold(totals.global_store_sectors, stored);
    }
    for (const GlobalRow& row : llvm::make_second_range(rows_)) {
      result.prediction.global_accesses.push_back(row.access);
      if (row.sectors > 0 && row.sectors >= view_.thresholds().sector_waste * row.fewest_sectors)
        result.findings.push_back(advise(row));
    }
  }

 private:
  GlobalRow& row_of(const MemoryInstruction& instruction) {
    const SourceAccess& source = view_.source_of(instruction);
    const GlobalAccess access{source.location, source.array, instruction.shape.kind(), instruction.shape.bytes};
    return rows_.try_emplace({source.location, access.kind, access.bytes}, GlobalRow{access, &source}).first->second;
  }

  /// Returns the requests and the sectors.
  std::pair<Count, Count> add(const Execution& execution, GlobalRow& row) {
    if (view_.lowered().instructions[execution.instruction].coverage == Coverage::unfollowed)
      return {Count::unknown(), Count::unknown()};
    const Pattern& pattern = profile_.patterns[execution.pattern];
    const auto [entry, is_new] = costs_.try_emplace({execution.pattern, row.access.bytes});
    if (is_new) entry->second = sector_cost_of(pattern, row.access.bytes, view_.target());
    const auto& [least, when_run, most] = entry->second;
    if (!pattern.scatter && when_run.sectors != 0) {
      const auto times = static_cast<double>(execution.times);
      row.requests += times;
      row.sectors += times * when_run.sectors;
      row.fewest_sectors += times * when_run.fewest_sectors;
      row.distinct_bytes += times * when_run.distinct_bytes;
      if (pattern.takes_sizes_as_large) row.taken_as_large.join(pattern.cause);
    }
    if (profile_.repetition_of(execution.instruction)) return {Count::unknown(), Count::unknown()};
    return {Count{least.sectors != 0 ? 1U : 0U, 1} * execution.times,
            Count{least.sectors, most.sectors} * execution.times};
  }

  LaunchFinding advise(const GlobalRow& row) const {
    const Fact& sector = view_.target().sector_bytes;
    const double used = row.distinct_bytes / (row.sectors * sector.value);
    const std::string& array = row.access.array;
    Finding finding{FindingCode::uncoalesced_global, Severity::note, row.access.location,
                    fmt::format("uncoalesced {} {}: it uses {:.3g}% of the bytes that it fetches",
                                row.access.kind == AccessKind::load ? "read of" : "write to",
                                array.empty() ? "global memory" : "'" + array + "'", used * 100),
                    row.source->excerpt};
    finding.details.push_back(fmt::format("a wave touches {:.3g} sectors of {} bytes where {:.3g} would do",
                                          row.sectors / row.requests, sector.value, row.fewest_sectors / row.requests));
    if (row.taken_as_large)
      finding.details.back() += fmt::format(", if {} is large", view_.describe(row.taken_as_large));
    if (sector.evidence.is_weak()) {
      finding.details.push_back(
          fmt::format("the sector size on {} is {}", view_.target().name, name_of(sector.evidence.level)));
    }
    finding.array = array;
    finding.degree = std::llround(row.sectors / row.fewest_sectors);
    return {finding, 1 - used};
  }

  const KernelView& view_;
  const AccessProfile& profile_;
  std::map<std::tuple<Location, AccessKind, unsigned>, GlobalRow> rows_;
  std::map<std::pair<unsigned, unsigned>, CostRange<SectorCost>> costs_;
};

}  // namespace

void analyse_global(const KernelView& view, EvaluationRequest request, LaunchResult& result) {
  if (!request.plain_walk) request.steps /= kBudgetDivisor;
  KernelPrediction& kernel = result.prediction;
  // A floor must hold, so it rests on no guess.
  const bool measures_traffic = !view.target().gpus.empty() && kernel.grid && !kernel.block_is_assumed &&
                                kernel.assumptions.empty() && kernel.totals.all_cycles().high != kUnbounded;
  request.goal = CountGlobal{view.target().sector_bytes.value, measures_traffic};
  const AccessProfile profile = evaluate(view.lowered(), request);
  GlobalAnalyser(view, profile).analyse(result);
  if (!measures_traffic || profile.assumed_checks || !profile.assumed_tables.empty()) return;
  const Traffic traffic = {profile.traffic.bytes, profile.traffic.is_whole && profile.ending == Ending::complete};
  kernel.floors = time_lower_bounds_on(view.target().gpus.front(), volume(*kernel.grid), kernel.totals.all_cycles().low,
                                       kernel.totals.conflict_cycles.low, traffic);
}

}  // namespace lds
