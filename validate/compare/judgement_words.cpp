#include <fmt/format.h>

#include "support/text.h"
#include "validate/compare/judgement.h"

namespace lds::validate {

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 4> kNames = {"agrees", "consistent", "not compared", "DIFFERS"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

std::string_view name_of(Quantity quantity) {
  constexpr std::array<std::string_view, 9> kNames = {
      "load cycles",     "store cycles",          "atomic cycles",       "cp.async cycles",     "all cycles",
      "conflict cycles", "cycles less conflicts", "global load sectors", "global store sectors"};
  return kNames.at(static_cast<std::size_t>(quantity));
}

std::string_view name_of(Basis basis) {
  constexpr std::array<std::string_view, 4> kNames = {"no counters", "instrumented counters", "hardware counters only",
                                                      "LDS cycle counters"};
  return kNames.at(static_cast<std::size_t>(basis));
}

std::string format_reading(const Reading& reading) {
  return (reading.slack != 0 ? "about " : "") + grouped(reading.value);
}

}  // namespace lds::validate
