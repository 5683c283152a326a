#include <fmt/format.h>

#include "support/text.h"
#include "validate/report/document.h"

namespace lds::validate {
namespace {

constexpr std::string_view kStyle = R"(
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2128; background: #fff; max-width: 56rem; margin: 2rem auto;
       padding: 0 1rem; overflow-wrap: anywhere; }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #d0d7de; }
h3 { margin: 2rem 0 .5rem; }
.table { overflow-x: auto; margin: 1rem 0; }
table { border-collapse: collapse; font-size: 14px; overflow-wrap: normal; }
th, td { padding: .25rem .7rem; border-bottom: 1px solid #d0d7de; text-align: left; }
.number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap; }
.alarm { color: #b3261e; font-weight: bold; }
.warning { border-left: 4px solid #b3261e; background: #fdf1f0; padding: .5rem 1rem; }
figure { margin: 1rem 0; }
svg { max-width: 100%; height: auto; }
)";

std::string html_of(const Heading& heading) {
  return fmt::format("<h{0}>{1}</h{0}>\n", heading.level, escape_markup(heading.text));
}

std::string html_of(const Paragraph& paragraph) {
  return fmt::format("<p{}>{}</p>\n", paragraph.is_warning ? R"( class="warning")" : "", escape_markup(paragraph.text));
}

std::string html_of(const Figure& figure) {
  return fmt::format("<figure id=\"{}\">{}</figure>\n", figure.name, figure.svg);
}

std::string html_of(const Cell& cell) {
  const std::string text = escape_markup(cell.text);
  switch (cell.style) {
    case Cell::Style::number: return R"(<td class="number">)" + text + "</td>";
    case Cell::Style::alarm: return R"(<td class="alarm">)" + text + "</td>";
    case Cell::Style::code: return "<td><code>" + text + "</code></td>";
    case Cell::Style::text: break;
  }
  return "<td>" + text + "</td>";
}

std::string html_of(const Grid& grid) {
  std::string html = R"(<div class="table"><table><tr>)";
  for (std::size_t column = 0; column < grid.titles.size(); ++column)
    html += fmt::format("<th{}>{}</th>", grid.has_numbers_in(column) ? R"( class="number")" : "",
                        escape_markup(grid.titles[column]));
  for (const std::vector<Cell>& row : grid.rows) {
    html += "</tr>\n<tr>";
    for (const Cell& cell : row) html += html_of(cell);
  }
  return html + "</tr></table></div>\n";
}

}  // namespace

std::string to_html(const Document& document) {
  std::string body;
  for (const Part& part : document) body += std::visit([](const auto& each) { return html_of(each); }, part);
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}</title>
<style>{}</style>
</head>
<body>
{}</body>
</html>
)",
                     escape_markup(std::get<Heading>(document.at(0)).text), kStyle, body);
}

}  // namespace lds::validate
