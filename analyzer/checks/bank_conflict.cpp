#include "analyzer/checks/bank_conflict.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace lds {
namespace {

using Rows = std::vector<const AnalysedAccess*>;

std::string what_it_does(const Rows& rows) {
  const auto has = [&](AccessKind kind) {
    return llvm::any_of(rows, [&](const auto* row) { return row->access.kind == kind; });
  };
  const bool updates = has(AccessKind::atomic) || (has(AccessKind::load) && has(AccessKind::store));
  const std::string& array = rows.front()->access.array;
  const char* one_way = has(AccessKind::load) ? "reading" : "writing";
  return fmt::format("{} {}", updates ? "updating" : one_way, array.empty() ? "shared memory" : "'" + array + "'");
}

std::string who_collides(const AnalysedAccess& row, const Example& example) {
  if (example.is_only_a_bound) return "whatever the index is, the lanes have too few banks to spread over";
  const BankCost& cost = example.cost;
  const unsigned banks = std::max(row.instruction->shape.alignment() / kBankBytes, 1U);
  const std::string where = banks == 1 ? "one bank" : fmt::format("the same {} banks", banks);
  const unsigned first = lowest_lane(cost.colliding);
  const unsigned second = lowest_lane(cost.colliding & ~lane_bit(first));
  const std::int64_t distance = std::abs(example.addresses[second] - example.addresses[first]);

  std::string text = fmt::format("lanes {} {}fall in {}", format_lanes(cost.colliding),
                                 std::popcount(cost.colliding) > 2 ? "all " : "", where);
  if (std::cmp_greater(std::popcount(cost.colliding), cost.ways)) {
    text += fmt::format(", on {} different words", cost.ways);
  } else if (distance == 0) {
    text += ", where this instruction serves even lanes with the same address one by one";
  } else if (row.source->formula.empty()) {
    text += fmt::format("; the first two are {} bytes apart", distance);
  }
  return row.source->formula.empty() ? text : fmt::format("{}, so {}", row.source->formula, text);
}

std::string percentage(double share) { return share < 0.01 ? "under 1%" : fmt::format("{:.0f}%", share * 100); }

class ConflictAdviser {
 public:
  ConflictAdviser(const KernelView& view, const SharedAnalysis& analysis) : view_(view) {
    for (const AnalysedAccess& row : analysis.accesses) {
      cycles_ += row.tally.weighed.all;
      conflicts_ += row.tally.weighed.conflicts;
      has_unknown_loop_ |= static_cast<bool>(row.tally.repetition_cause);
    }
  }

  /// `rows` are those of one source access.
  std::optional<LaunchFinding> advise(Rows rows) const {
    llvm::erase_if(rows, [](const auto* row) { return row->access.ways.low <= 1; });
    if (rows.empty()) return std::nullopt;
    const AnalysedAccess& worst =
        **std::ranges::max_element(rows, {}, [](const auto* row) { return row->access.ways.low; });
    const Example& example = worst.tally.worst.value();
    double lost = 0;
    for (const AnalysedAccess* row : rows) lost += row->tally.weighed.conflicts;

    const bool matters = 100 * conflicts_ >= view_.thresholds().percent * cycles_ &&
                         example.cost.ways >= view_.thresholds().ways && !worst.source->in_library;
    LaunchFinding found = start(worst, FindingCode::bank_conflict, matters ? Severity::warning : Severity::note);
    Finding& finding = found.finding;
    finding.message = fmt::format("{}-way bank conflict {}{}", example.cost.ways, what_it_does(rows),
                                  worst.source->in_library ? " inside a library" : "");
    finding.details = {
        who_collides(worst, example),
        fmt::format("{} cycles a wave where {} would do ({}): {} of this kernel's LDS cycles are lost here{}",
                    example.cost.cycles, example.cost.cycles - example.cost.conflict_cycles, worst.access.instruction,
                    percentage(lost / cycles_),
                    has_unknown_loop_ ? fmt::format(", at {} trips a loop", kNominalTrips) : "")};
    if (!worst.access.merged.empty()) finding.details.push_back(merged_with(worst.access));
    if (!worst.access.ways.is_exact() || (worst.tally.active_cause && !worst.tally.repetition_cause))
      finding.details.push_back(worst.access.reason_text());
    add_range(worst.access, finding);
    add_evidence(worst, finding);
    finding.lost_cycles = lost;
    finding.degree = example.cost.ways;
    found.weight = example.cost.ways + (lost / cycles_);
    return found;
  }

  std::optional<LaunchFinding> advise_on_possible(Rows rows) const {
    llvm::erase_if(rows, [](const auto* row) {
      return row->access.ways.high <= 1 || row->access.certainty == Certainty::unknown;
    });
    if (rows.empty()) return std::nullopt;
    const AnalysedAccess& worst =
        **std::ranges::max_element(rows, {}, [](const auto* row) { return row->access.ways.high; });
    LaunchFinding found = start(worst, FindingCode::possible_conflict, Severity::note);
    Finding& finding = found.finding;
    finding.message = fmt::format("up to {}-way bank conflict {}", worst.access.ways.high, what_it_does(rows));
    finding.details = {worst.access.reason_text()};
    add_range(worst.access, finding);
    add_evidence(worst, finding);
    finding.degree = worst.access.ways.high;
    found.weight = static_cast<double>(worst.access.ways.high);
    return found;
  }

  static LaunchFinding start(const AnalysedAccess& row, FindingCode code, Severity severity) {
    return {{.code = code,
             .severity = severity,
             .location = row.access.location,
             .excerpt = row.source->excerpt,
             .array = row.access.array}};
  }

 private:
  static void add_range(const SharedAccess& access, Finding& finding) {
    if (!access.by_argument.empty()) finding.details.push_back(access.by_argument + "; give its value with --arg");
    if (!access.expected) return;
    finding.details.push_back(fmt::format("{} at best, {}-way at worst, and {:.1f}-way on average for uniform data",
                                          access.ways.low <= 1 ? "free" : fmt::format("{}-way", access.ways.low),
                                          access.ways.high, access.expected->ways));
  }

  static std::string merged_with(const SharedAccess& access) {
    std::vector<std::string> places;
    places.reserve(access.merged.size());
    for (const Location& location : access.merged)
      places.push_back(fmt::format("{}:{}", location.line, location.column));
    return fmt::format("the same instruction serves the access{} at {}", places.size() > 1 ? "es" : "",
                       fmt::join(places, ", "));
  }

  void add_evidence(const AnalysedAccess& row, Finding& finding) const {
    const Evidence& evidence = view_.target().rule_for(row.instruction->shape)->evidence;
    if (!evidence.is_weak()) return;
    finding.message += fmt::format(" ({} rule)", name_of(evidence.level));
    finding.details.push_back(fmt::format("the rule for {} on {} is {}: {}", row.access.instruction,
                                          view_.target().name, name_of(evidence.level), evidence.source));
  }

  const KernelView& view_;
  double cycles_ = 0;
  double conflicts_ = 0;
  bool has_unknown_loop_ = false;
};

LaunchFinding advise_on_stop(const KernelView& view, const SharedAnalysis& analysis, std::int64_t step_budget) {
  const SourceAccess& source = view.source_of(analysis.ending == Ending::endless_loop ? analysis.stopped_at : nullptr);
  const std::string why = analysis.ending == Ending::endless_loop
                              ? "this loop runs past the budget of 2^40 iterations, and may never end"
                              : fmt::format("it needs more than the budget of {} steps", step_budget);
  return {{FindingCode::not_analysed, Severity::note, source.location,
           fmt::format("'{}' is not fully analysed: {}", view.kernel().name, why), source.excerpt}};
}

}  // namespace

std::vector<LaunchFinding> advise_on_shared(const KernelView& view, const SharedAnalysis& analysis,
                                            std::int64_t step_budget) {
  std::vector<LaunchFinding> findings;
  std::map<std::pair<Location, std::string>, Rows> by_source;
  for (const AnalysedAccess& row : analysis.accesses) {
    by_source[{row.access.location, row.access.array}].push_back(&row);
    if (row.access.certainty == Certainty::unknown && analysis.ending == Ending::complete) {
      findings.push_back(ConflictAdviser::start(row, FindingCode::not_analysed, Severity::note));
      findings.back().finding.message = "not analysed: " + row.access.reason_text();
    }
  }
  if (analysis.ending != Ending::complete) findings.push_back(advise_on_stop(view, analysis, step_budget));

  const ConflictAdviser adviser(view, analysis);
  for (const Rows& rows : llvm::make_second_range(by_source)) {
    std::optional<LaunchFinding> found = adviser.advise(rows);
    if (!found) found = adviser.advise_on_possible(rows);
    if (found) findings.push_back(std::move(*found));
  }
  return findings;
}

}  // namespace lds
