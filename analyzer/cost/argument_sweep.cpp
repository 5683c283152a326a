#include "analyzer/cost/argument_sweep.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>

#include <map>

namespace lds {
namespace {

constexpr std::int64_t kValuesTried = 64;
constexpr std::int64_t kLargestTried = std::int64_t{1} << 17;

constexpr std::size_t kLongestPeriod = 32;
constexpr std::size_t kMostExamples = 3;

std::string residue_class(std::size_t residue, std::size_t period) {
  if (period == 2) return residue == 0 ? "even" : "odd";
  return residue == 0 ? fmt::format("a multiple of {}", period)
                      : fmt::format("{} more than a multiple of {}", residue, period);
}

/// The widest class of values that all have these ways, or else a few such values.
std::string values_with(std::uint64_t wanted, std::span<const std::uint64_t> ways) {
  for (std::size_t period = 2; period <= kLongestPeriod; period *= 2) {
    for (std::size_t residue = 0; residue < period; ++residue) {
      bool holds = true;
      for (std::size_t value = residue == 0 ? period : residue; value <= ways.size(); value += period)
        holds &= ways[value - 1] == wanted;
      if (holds) return residue_class(residue, period);
    }
  }
  std::vector<std::size_t> examples;
  for (std::size_t value = 1; value <= ways.size() && examples.size() < kMostExamples; ++value) {
    if (ways[value - 1] == wanted) examples.push_back(value);
  }
  return fmt::format("{}", fmt::join(examples, " or "));
}

/// Says how the ways follow an argument, such as "32-way when 'pitch' is a multiple of 32; free when it is odd".
/// `ways` has those for the values from 1 on.
std::string describe_by_argument(const std::string& name, std::span<const std::uint64_t> ways) {
  const std::uint64_t most = std::ranges::max(ways);
  // At 0 ways it does not run.
  const std::uint64_t least =
      std::ranges::min(ways, {}, [&](std::uint64_t count) { return count == 0 ? most + 1 : count; });
  if (most <= 1) return "";
  if (least == most) return fmt::format("{}-way for every value of '{}' that was tried", most, name);
  return fmt::format("{}-way when '{}' is {}; {} when it is {}", most, name, values_with(most, ways),
                     least == 1 ? "free" : fmt::format("{}-way", least), values_with(least, ways));
}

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
    analysis.assumptions.push_back(
        Assumption::of(Assumption::Kind::argument_range, name, std::to_string(kValuesTried)));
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

}  // namespace lds
