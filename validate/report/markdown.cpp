#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"
#include "validate/report/document.h"

namespace lds::validate {
namespace {

std::string on_one_line(const std::string& text) {
  std::string line = printable(text);
  std::ranges::replace(line, '\n', ' ');
  return line;
}

std::string escaped(const std::string& text) {
  std::string result;
  for (const char c : on_one_line(text)) {
    if (contains("\\`*_[]<>|&#~$", std::string_view(&c, 1))) result += '\\';
    result += c;
  }
  return result;
}

std::string path_of(const Figure& figure) { return "figures/" + figure.name + ".svg"; }

std::string markdown_of(const Heading& heading) {
  return std::string(heading.level, '#') + " " + escaped(heading.text) + "\n";
}

std::string markdown_of(const Paragraph& paragraph) {
  return (paragraph.is_warning ? "> " : "") + escaped(paragraph.text) + "\n";
}

std::string markdown_of(const Figure& figure) {
  return fmt::format("![{}]({})\n", escaped(figure.description), path_of(figure));
}

std::string markdown_of(const Cell& cell) {
  if (cell.style == Cell::Style::alarm) return "**" + escaped(cell.text) + "**";
  // A code span has no way to escape these.
  const bool fits_a_span = !cell.text.empty() && cell.text.find_first_of("`|\\") == std::string::npos;
  return cell.style == Cell::Style::code && fits_a_span ? "`" + on_one_line(cell.text) + "`" : escaped(cell.text);
}

std::string markdown_of(const Grid& grid) {
  std::string text = "|";
  for (const std::string& title : grid.titles) text += " " + escaped(title) + " |";
  text += "\n|";
  for (std::size_t column = 0; column < grid.titles.size(); ++column)
    text += grid.has_numbers_in(column) ? "--:|" : "---|";
  for (const std::vector<Cell>& row : grid.rows) {
    text += "\n|";
    for (const Cell& cell : row) text += " " + markdown_of(cell) + " |";
  }
  return text + "\n";
}

}  // namespace

std::map<std::string, std::string> to_markdown(const Document& document) {
  std::map<std::string, std::string> files;
  std::string& text = files["report.md"];
  for (const Part& part : document) {
    text += (text.empty() ? "" : "\n") + std::visit([](const auto& each) { return markdown_of(each); }, part);
    if (const auto* figure = std::get_if<Figure>(&part)) files[path_of(*figure)] = figure->svg;
  }
  return files;
}

}  // namespace lds::validate
