#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

namespace lds {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i)
      diagonal = std::exchange(row[i], std::min({row[i] + 1, row[i - 1] + 1, diagonal + (letter == b[i - 1] ? 0 : 1)}));
  }
  return row.back();
}

}  // namespace

std::string grouped(double whole_number) {
  std::string digits = fmt::format("{:.0f}", std::abs(whole_number));
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return whole_number <= -1 ? "-" + digits : digits;
}

std::string counted(std::size_t count, std::string_view one, std::string_view many) {
  return count != 1 && many.empty() ? fmt::format("{} {}s", count, one)
                                    : fmt::format("{} {}", count, count == 1 ? one : many);
}

std::optional<std::string_view> nearest_word(std::string_view written, std::span<const std::string_view> words) {
  const auto distance = [&](std::string_view word) {
    const bool is_part = written.size() >= 4 && (word.starts_with(written) || written.starts_with(word));
    return std::min(edit_distance(written, word), is_part ? 2 : std::string_view::npos);
  };
  const std::string_view nearest = std::ranges::min(words, {}, distance);
  return distance(nearest) <= std::max<std::size_t>(2, nearest.size() / 3) ? std::optional(nearest) : std::nullopt;
}

std::string shortened(const std::string& name) {
  constexpr std::size_t kLongest = 160;
  return name.size() > kLongest ? name.substr(0, kLongest) + "..." : name;
}

std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return (c < ' ' && c != '\n' && c != '\t') || c == 0x7f; }, '?');
  return text;
}

std::string printable_line(std::string text) {
  std::ranges::replace(text, '\n', '?');
  return printable(std::move(text));
}

std::size_t letters_in(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0) != 0x80; });
}

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char c : printable(std::string(text))) {
    switch (c) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      default: escaped += c;
    }
  }
  return escaped;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::string without_blanks(std::string text) {
  std::erase(text, ' ');
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find(separator), text.size());
    parts.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

std::string percentage(double share) { return share < 0.01 ? "under 1%" : fmt::format("{:.0f}%", share * 100); }

std::string list_in_words(const std::vector<std::string>& items, std::size_t most) {
  if (items.size() <= 1) return items.empty() ? "" : items.front();
  const std::size_t named = std::min(items.size() - 1, most);
  return fmt::format("{} and {}", fmt::join(std::span(items).first(named), ", "),
                     items.size() <= most ? items.back() : fmt::format("{} more", items.size() - named));
}

}  // namespace lds
