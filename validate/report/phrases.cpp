#include <fmt/format.h>

#include <cmath>

#include "support/text.h"
#include "validate/report/sections.h"

namespace lds::validate {

bool differ_in_time(const Rung& a, const Rung& b) {
  const auto& [fast, slow] = a.time.median < b.time.median ? std::tie(a.time, b.time) : std::tie(b.time, a.time);
  return fast.third_quartile < slow.first_quartile && slow.median >= 1.01 * fast.median;
}

std::string speed_against(const Rung& rung, const Rung& other) {
  if (!differ_in_time(rung, other)) return "as fast as";
  const double ratio = rung.bandwidth / other.bandwidth;
  if (ratio >= 1.5) return fmt::format("{:.1f} times as fast as", ratio);
  if (ratio <= 1 / 1.5) return fmt::format("{:.1f} times as slow as", 1 / ratio);
  return fmt::format("{:.0f}% {} than", 100 * std::abs(ratio - 1), ratio > 1 ? "faster" : "slower");
}

std::string bandwidth_of(const Rung& rung) { return grouped(rung.bandwidth) + " GB/s"; }

Cell number_cell(std::string text) { return {std::move(text), Cell::Style::number}; }

Cell verdict_cell(Verdict verdict) {
  return {std::string(name_of(verdict)), verdict >= Verdict::undecided ? Cell::Style::alarm : Cell::Style::text};
}

}  // namespace lds::validate
