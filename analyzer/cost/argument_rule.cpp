#include "analyzer/cost/argument_rule.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

namespace lds {
namespace {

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

}  // namespace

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

}  // namespace lds
