#include "analyzer/cost/argument_sweep.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <map>

#include "analyzer/cost/argument_rule.h"

namespace lds {
namespace {

constexpr std::int64_t kValuesTried = 64;
constexpr std::int64_t kLargestTried = std::int64_t{1} << 17;

void try_values_of(unsigned parameter, const std::vector<std::size_t>& rows, EvaluationRequest request,
                   const Reevaluate& again, SharedAnalysis& analysis) {
  request.steps /= kValuesTried;
  std::vector<std::vector<std::uint64_t>> ways_by_value(rows.size());
  for (std::int64_t value = 1; value <= kValuesTried; ++value) {
    request.launch.values[parameter] = value;
    const std::optional<SharedTallies> tallies = again(request);
    if (!tallies) return;
    for (const auto& [row, found] : llvm::zip(rows, ways_by_value)) found.push_back(tallies->groups[row].ways.high);
  }
  // An argument that is divided shows its worst only when it is large.
  std::vector<std::pair<std::uint64_t, std::int64_t>> worst_if_large(rows.size());
  for (std::int64_t value = 2 * kValuesTried; value <= kLargestTried && request.parameters[parameter].bytes >= 4;
       value *= 4) {
    request.launch.values[parameter] = value;
    const std::optional<SharedTallies> tallies = again(request);
    if (!tallies) break;
    for (const auto& [row, worst] : llvm::zip(rows, worst_if_large)) {
      if (tallies->groups[row].ways.high > worst.first) worst = {tallies->groups[row].ways.high, value};
    }
  }
  const std::string& name = request.parameters[parameter].name;
  bool narrowed = false;
  for (const auto& [row, found, large] : llvm::zip(rows, ways_by_value, worst_if_large)) {
    SharedAccess& access = analysis.accesses[row].access;
    const std::uint64_t most = std::ranges::max(found);
    if (large.first > std::max<std::uint64_t>(most, 1))
      access.by_argument = fmt::format("{}-way when '{}' is {}", large.first, name, large.second);
    if (most < access.ways.low || !access.by_argument.empty()) continue;
    narrowed |= most < access.ways.high;
    access.ways.high = std::min(access.ways.high, most);
    access.by_argument = describe_by_argument(name, found);
  }
  if (narrowed)
    analysis.assumptions.push_back(fmt::format("'{}' behaves like some value from 1 to {}", name, kValuesTried));
}

}  // namespace

void try_argument_values(const EvaluationRequest& request, const Reevaluate& again, SharedAnalysis& analysis) {
  std::map<unsigned, std::vector<std::size_t>> rows_by_parameter;
  for (const auto& [index, row] : llvm::enumerate(analysis.accesses)) {
    const Cause& cause = row.tally.address_cause;
    if (row.access.certainty == Certainty::bounded && !row.access.ways.is_exact() &&
        cause.kind == Cause::Kind::argument && std::has_single_bit(cause.parameters) && !cause.through_choice) {
      rows_by_parameter[std::countr_zero(cause.parameters)].push_back(index);
    }
  }
  for (const auto& [parameter, rows] : rows_by_parameter) {
    if (request.parameters[parameter].is_integer()) try_values_of(parameter, rows, request, again, analysis);
  }
}

void look_beyond_assumptions(EvaluationRequest request, const Reevaluate& again, SharedAnalysis& analysis) {
  const auto is_unseen = [](const AnalysedAccess& row) {
    return !row.tally.runs && row.instruction->space == Space::shared;
  };
  if (llvm::none_of(analysis.accesses, is_unseen)) return;
  request.assumes = false;
  const std::optional<SharedTallies> tallies = again(request);
  for (const auto& [index, row] : llvm::enumerate(analysis.accesses)) {
    const SharedTally* tally = tallies ? &tallies->groups[index] : nullptr;
    if (!is_unseen(row) || (tally != nullptr && !tally->runs)) continue;
    const bool is_known = tally != nullptr && tally->ways.high != 0 && !tally->unpredicted;
    row.access.ways = is_known ? Count{1, tally->ways.high} : Count::unknown();
    row.access.certainty = is_known ? Certainty::assumed : Certainty::unknown;
    row.access.reason = "it runs only where a bounds check fails, or in a far block";
  }
}

}  // namespace lds
