#include "analyzer/report/printer.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"

namespace lds {
namespace {

constexpr std::size_t kLongestExcerpt = 200;

/// As wide as `text` on a terminal, tabs included.
std::string blanked(std::string_view text, char fill) {
  std::string blank;
  for (const char c : text) {
    const bool continues_a_letter = (static_cast<unsigned char>(c) & 0xc0) == 0x80;
    if (!continues_a_letter) blank += c == '\t' ? c : fill;
  }
  return blank;
}

}  // namespace

void Printer::line(const std::string& text) { text_ += printable_line(text) + "\n"; }

void Printer::diagnostic(const Location& location, std::string_view level, const std::string& message) {
  fmt::terminal_color colour = level == "note" ? fmt::terminal_color::cyan : fmt::terminal_color::magenta;
  if (level == "error") colour = fmt::terminal_color::red;
  std::string where = location.file.empty() ? "lds-lint" : location.file;
  if (location.line != 0) where += fmt::format(":{}:{}", location.line, location.column);
  text_ +=
      fmt::format("{} {} {}\n", styled(printable_line(where) + ":", fmt::emphasis::bold),
                  styled(fmt::format("{}:", level), fmt::fg(colour) | fmt::emphasis::bold), printable_line(message));
}

void Printer::excerpt(unsigned number, const Excerpt& excerpt, const std::string& replacement) {
  if (excerpt.line.empty()) return;
  const std::size_t from = excerpt.begin > kLongestExcerpt * 3 / 4 ? excerpt.begin - (kLongestExcerpt / 4) : 0;
  const std::string shown = printable_line(excerpt.line.substr(from, kLongestExcerpt));
  const std::size_t begin = std::min(excerpt.begin - from, shown.size());
  const std::string margin = fmt::format("{:5}", number);
  const auto add_below = [&](const std::string& text) {
    text_ += fmt::format("{} | {}{}\n", blanked(margin, ' '), blanked(shown.substr(0, begin), ' '),
                         styled(text, fmt::fg(fmt::terminal_color::green)));
  };
  text_ += fmt::format("{} | {}\n", margin, shown);
  add_below("^" + blanked(shown.substr(begin, excerpt.end - excerpt.begin), '~').erase(0, 1));
  if (!replacement.empty()) add_below(printable_line(replacement));
}

std::string Printer::styled(const std::string& text, fmt::text_style style) const {
  return in_colour_ ? fmt::format(style, "{}", text) : text;
}

}  // namespace lds
