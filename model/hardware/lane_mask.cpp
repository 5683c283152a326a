#include "model/hardware/lane_mask.h"

#include <fmt/format.h>

#include <sstream>

namespace lds {

std::string format_lanes(LaneMask mask) {
  std::string text;
  while (mask != 0) {
    const unsigned first = lowest_lane(mask);
    const unsigned end = first + std::countr_one(mask >> first);
    text += text.empty() ? "" : ", ";
    text += end == first + 1 ? fmt::to_string(first) : fmt::format("{}-{}", first, end - 1);
    mask &= ~first_lanes(end);
  }
  return text;
}

std::optional<LaneMask> parse_lanes(std::string_view text) {
  std::istringstream stream{std::string(text) + ","};
  LaneMask mask = 0;
  do {
    unsigned first = 0;
    char separator = 0;
    stream >> first >> separator;
    unsigned last = first;
    if (separator == '-') stream >> last >> separator;
    if (!stream || separator != ',' || first > last || last >= kMaxLanes) return std::nullopt;
    mask |= first_lanes(last + 1) & ~first_lanes(first);
  } while (stream.peek() != std::istringstream::traits_type::eof());
  return mask;
}

}  // namespace lds
