#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "support/text.h"

namespace lds::validate {

/// The parts of a report. All their strings are plain text, which each format escapes, except a figure's SVG.
struct Heading {
  unsigned level = 1;
  std::string text;
};

struct Paragraph {
  std::string text;
  bool is_warning = false;
};

struct Cell {
  enum class Style : std::uint8_t { text, number, code, alarm };

  std::string text;
  Style style = Style::text;
};

struct Grid {
  std::vector<std::string> titles;
  std::vector<std::vector<Cell>> rows;

  bool has_numbers_in(std::size_t column) const {
    return !rows.empty() && rows[0].at(column).style == Cell::Style::number;
  }
};

struct Figure {
  std::string name;  ///< For its file: letters, digits and dashes.
  std::string description;
  std::string svg;
};

using Part = std::variant<Heading, Paragraph, Grid, Figure>;
using Document = std::vector<Part>;

/// One page that needs no other file. Its title is the first heading.
std::string to_html(const Document& document);

/// report.md, and the figures that it shows, by their paths.
std::map<std::string, std::string> to_markdown(const Document& document);

}  // namespace lds::validate
