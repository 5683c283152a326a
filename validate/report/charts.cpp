#include "validate/report/charts.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "support/text.h"

namespace lds::validate {
namespace {

constexpr std::string_view kBlue = "#2f6fb3";
constexpr std::string_view kGrey = "#9aa4af";
constexpr std::string_view kRed = "#d1453b";

class Drawing {
 public:
  void box(double x, double y, double width, double height, std::string_view colour, const std::string& tip = "") {
    body_ += fmt::format(R"(<rect x="{:.4g}" y="{:.4g}" width="{:.4g}" height="{:.4g}" fill="{}"{})", x, y, width,
                         height, colour, tip.empty() ? "/>\n" : "><title>" + escape_markup(tip) + "</title></rect>\n");
  }

  /// `attributes` are ours, and `text` may be anyone's.
  void label(double x, double y, const std::string& text, std::string_view attributes = "") {
    body_ += fmt::format("<text x=\"{:.4g}\" y=\"{:.4g}\"{}>{}</text>\n", x, y, attributes, escape_markup(text));
  }

  Figure finish(const std::string& name, const std::string& description, double width, double height) const {
    return {name, description,
            fmt::format(
                R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" role="img" )"
                R"(aria-label="{2}" font-family="sans-serif" font-size="13" fill="#1c2128">)"
                "\n<rect width=\"{0}\" height=\"{1}\" fill=\"#fff\"/>\n{3}</svg>\n",
                width, height, escape_markup(description), body_)};
  }

 private:
  std::string body_;
};

constexpr std::string_view kToTheRight = R"( text-anchor="end")";
constexpr std::string_view kBold = R"( font-weight="bold")";

/// Lanes are rows and banks are columns, so a conflict is a column with several marks.
void draw_access(Drawing& drawing, const SharedAccess& access, double left, double top, double cell) {
  const LaneExample& example = access.example.value();
  std::vector<std::set<std::int64_t>> words_of_bank(example.banks);
  const auto words_at = [&](std::int64_t offset) {
    const std::int64_t first = offset / kBankBytes;
    return std::pair(first, first + std::clamp<std::int64_t>(access.bytes / kBankBytes, 1, 4));
  };
  for (const std::int64_t offset : example.offsets) {
    for (auto [word, end] = words_at(offset); word < end; ++word) words_of_bank[word % example.banks].insert(word);
  }
  const auto ways = std::ranges::max(words_of_bank, {}, &std::set<std::int64_t>::size).size();
  drawing.label(left, top - 8,
                fmt::format("{}: {}", access.kind == AccessKind::load ? "Read" : "Write",
                            ways > 1 ? fmt::format("{}-way", ways) : "free"),
                kBold);

  const double height = cell * static_cast<double>(example.offsets.size());
  drawing.box(left, top, cell * example.banks, height, "#f0f2f5");
  drawing.label(left, top + height + 16,
                fmt::format("banks 0-{} across, lanes {} down", example.banks - 1, format_lanes(example.lanes)),
                R"( font-size="11")");
  std::size_t row = 0;
  for (const unsigned lane : EachLane(example.lanes)) {
    for (auto [word, end] = words_at(example.offsets[row]); word < end; ++word) {
      const std::int64_t bank = word % example.banks;
      drawing.box(left + (cell * static_cast<double>(bank)), top + (cell * static_cast<double>(row)), cell - 0.5,
                  cell - 0.5, words_of_bank[bank].size() > 1 ? kRed : kBlue,
                  fmt::format("lane {}: bank {}", lane, bank));
    }
    ++row;
  }
}

}  // namespace

Figure bandwidth_chart(std::span<const Bar> bars, double ceiling, const std::string& device) {
  constexpr double kLeft = 190;
  constexpr double kSpan = 470;
  constexpr double kTop = 52;
  constexpr double kRow = 22;
  const double scale = kSpan / std::max(ceiling, std::ranges::max(bars, {}, &Bar::value).value);
  const std::string description = "Bandwidth on " + device + ", in GB/s";
  Drawing drawing;
  drawing.label(10, 20, description, kBold);
  double y = kTop - 10;
  std::string group;
  for (const Bar& bar : bars) {
    if (std::exchange(group, bar.group) != bar.group) {
      y += 10;
      drawing.label(10, y + 14, bar.group, kBold);
    }
    drawing.label(kLeft - 8, y + 14, bar.label, kToTheRight);
    drawing.box(kLeft, y + 2, bar.value * scale, kRow - 5, bar.is_copy ? kGrey : kBlue);
    drawing.label(kLeft + kSpan + 52, y + 14, grouped(bar.value), kToTheRight);
    drawing.label(kLeft + kSpan + 98, y + 14, fmt::format("{:.0f}%", 100 * bar.value / ceiling), kToTheRight);
    y += kRow;
  }
  drawing.box(kLeft + (ceiling * scale), kTop - 6, 1.5, y - kTop + 10, kRed);
  drawing.label(kLeft + (ceiling * scale), kTop - 10, "the copy ceiling", R"( text-anchor="end" fill="#b3261e")");
  return drawing.finish("bandwidth", description, kLeft + kSpan + 110, y + 12);
}

std::optional<Figure> bank_picture(const KernelPrediction& kernel, const std::string& name) {
  constexpr double kCell = 6;
  constexpr double kTop = 26;
  Drawing drawing;
  double left = 4;
  double height = 0;
  for (const AccessKind kind : {AccessKind::store, AccessKind::load}) {
    const auto access =
        std::ranges::find_if(kernel.accesses, [&](const SharedAccess& a) { return a.kind == kind && a.example; });
    if (access == kernel.accesses.end()) continue;
    draw_access(drawing, *access, left, kTop, kCell);
    left += (kCell * std::max(access->example->banks, 32U)) + 50;
    height = std::max(height, kCell * static_cast<double>(access->example->offsets.size()));
  }
  if (height == 0) return std::nullopt;
  return drawing.finish(name, "The bank of each lane in " + kernel.name, left, kTop + height + 24);
}

}  // namespace lds::validate
