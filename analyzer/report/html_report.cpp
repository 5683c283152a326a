#include "analyzer/report/html_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "analyzer/report/copy_drawing.h"
#include "analyzer/report/finding_groups.h"
#include "analyzer/report/messages.h"
#include "support/embedded_file.h"
#include "support/text.h"

namespace lds {

std::span<const EmbeddedFile> page_files();

namespace {

/// A longer file is shown only around its accesses.
constexpr std::size_t kMostLinesWhole = 400;
constexpr unsigned kLinesAround = 12;

std::string_view page_file(std::string_view name) {
  return std::ranges::find(page_files(), name, &EmbeddedFile::name)->text;
}

std::string element(std::string_view tag, std::string_view text, std::string_view style = "") {
  return fmt::format("<{0}{1}>{2}</{0}>", tag, style.empty() ? "" : fmt::format(R"( class="{}")", style),
                     escape_markup(text));
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    lines.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
  }
  return lines;
}

std::string list_of(const std::vector<std::string>& items) {
  std::string html;
  for (const std::string& item : items) html += element("li", item);
  return items.empty() ? "" : "<ul>" + html + "</ul>\n";
}

std::string table_of(const std::vector<std::vector<std::string>>& rows) {
  std::string html;
  for (const std::vector<std::string>& row : rows) {
    html += "<tr>";
    for (const std::string& cell : row) html += element(&row == rows.data() ? "th" : "td", cell);
    html += "</tr>\n";
  }
  return R"(<div class="wide"><table class="figures">)" + html + "</table></div>\n";
}

/// In the form that page.js reads.
std::string film_of(const SharedAccess& access, const Dim3& block) {
  const LaneTrace& lane_trace = *access.lane_trace;
  nlohmann::json snapshots = nlohmann::json::array();
  for (const LaneSnapshot& snapshot : lane_trace.snapshots) {
    nlohmann::json groups = nlohmann::json::array();
    for (const ServedGroup& group : snapshot.groups) {
      std::vector<std::array<std::int64_t, 4>> lanes;
      for (const auto& [bank, turns] : lane_trace.turns_of(snapshot, group.lanes)) {
        for (std::size_t turn = 0; turn < turns.size(); ++turn) {
          for (const unsigned lane : EachLane(turns[turn]))
            lanes.push_back({lane, snapshot.offsets[lane], bank, static_cast<std::int64_t>(turn)});
        }
      }
      groups.push_back({{"name", format_lanes(group.lanes)}, {"ways", group.ways}, {"lanes", lanes}});
    }
    snapshots.push_back({{"groups", groups},
                         {"cycles", snapshot.cycles},
                         {"conflicts", snapshot.conflict_cycles},
                         {"relative", snapshot.is_relative}});
  }
  // It has no text of the user's, and so nothing that could end the element.
  return nlohmann::json{{"banks", lane_trace.banks},    {"waveSize", lane_trace.wave_size}, {"block", block},
                        {"bytes", access.bytes},        {"waves", lane_trace.waves},        {"frames", snapshots},
                        {"dearest", lane_trace.dearest}}
      .dump();
}

std::string picture_of(const SharedAccess& access, const Dim3& block, const std::string& launch, bool is_open) {
  std::string html =
      fmt::format(R"(<details class="access"{}><summary>{} {} {}</summary>)", is_open ? " open" : "",
                  element("b", ways_of(access), access.ways.low > 1 || access.weighed.excess_sectors > 0 ? "bad" : ""),
                  element("code", access.text),
                  escape_markup(fmt::format("{} with {}{}", action_of(access), access.instruction, launch)));
  for (const std::string& line : {access.formula, access.reason_text()}) html += line.empty() ? "" : element("p", line);
  if (access.lane_trace && is_drawn_as_copy(*access.lane_trace)) {
    Printer printer(/*in_colour=*/false);
    draw_copy(printer, *access.lane_trace);
    return html + element("pre", printer.take(), "wide") + "</details>\n";
  }
  html += access.lane_trace
              ? R"(<script type="application/json">)" + film_of(access, block) + "</script>"
              : element("p", "There is nothing to draw: it does not run, or its addresses are not known.");
  return html + "</details>\n";
}

class Page {
 public:
  explicit Page(const Report& report) : report_(report) {
    for (const KernelPrediction& kernel : report.kernels) {
      for (const SharedAccess& access : kernel.accesses)
        by_line_[access.location.file][access.location.line].emplace_back(&kernel, &access);
    }
  }

  std::string body() {
    html_ = element("h1", "Shared-memory bank conflicts") + element("p", summary_of(report_));
    for (const Failure& failure : report_.failures)
      html_ +=
          fmt::format(R"(<p class="bad">{} error: {}</p>)", link_to(failure.location), escape_markup(failure.message));
    add_costliest();
    add_findings();
    add_fixes("Fixes made", report_.applied);
    add_fixes("Fixes", report_.fixes);
    if (const auto rows = architecture_comparison(report_); !rows.empty())
      html_ += element("h2", "Architectures") + table_of(rows);
    add_launches();
    for (const auto& [file, lines] : by_line_) add_source(file, lines);
    return std::move(html_);
  }

 private:
  using Accesses = std::vector<std::pair<const KernelPrediction*, const SharedAccess*>>;

  std::string anchor_of(const std::string& file, unsigned line) const {
    return fmt::format("f{}-{}", std::distance(by_line_.begin(), by_line_.find(file)), line);
  }

  std::string link_to(const Location& location) const {
    const std::string text = escape_markup(
        location.line != 0 ? fmt::format("{}:{}:{}", location.file, location.line, location.column) : location.file);
    const auto file = by_line_.find(location.file);
    const bool is_shown = file != by_line_.end() && file->second.contains(location.line);
    return is_shown ? fmt::format(R"(<a href="#{}">{}</a>)", anchor_of(location.file, location.line), text) : text;
  }

  /// The page opens with the dearest access of the kernel that loses the most, or if none loses any, that costs the
  /// most.
  void add_costliest() {
    const auto weight = [](const WeighedCycles& cycles) {
      return std::pair(cycles.conflicts + cycles.excess_sectors, cycles.all);
    };
    const KernelPrediction* costliest = nullptr;
    Accesses dearest;
    for (const KernelPrediction& kernel : report_.kernels) {
      Accesses drawn;
      for (const SharedAccess& access : kernel.accesses) {
        if (access.lane_trace && !access.as_written) drawn.emplace_back(&kernel, &access);
      }
      if (drawn.empty() || (costliest != nullptr && weight(cost_of(drawn)) <= weight(cost_of(dearest)))) continue;
      costliest = &kernel;
      dearest = std::move(drawn);
    }
    if (costliest == nullptr) return;
    const SharedAccess& access =
        *std::ranges::max(dearest, {}, [&](const auto& each) { return weight(each.second->weighed); }).second;
    html_ += element("h2", "The costliest kernel") + element("p", launch_of(*costliest)) +
             fmt::format("<p>Its dearest access is at {}.</p>", link_to(access.location)) +
             picture_of(access, costliest->block, "", true);
  }

  void add_findings() {
    if (!report_.findings.empty()) html_ += element("h2", "Findings");
    const InstanceDegrees degrees(report_);
    for (const Finding& finding : report_.findings) {
      std::vector<std::string> details = calls_of(finding.calls);
      details.insert(details.end(), finding.details.begin(), finding.details.end());
      std::ranges::move(degrees.of(finding, SIZE_MAX), std::back_inserter(details));
      if (!finding.kernels.empty()) details.push_back(launch_of(report_.kernels[finding.kernels.front()]));
      html_ += fmt::format(R"(<section class="{}"><p>{} {} {} [{}]{}</p>{}</section>)", name_of(finding.severity),
                           link_to(finding.location), element("b", fmt::format("{}:", name_of(finding.severity))),
                           escape_markup(finding.message), name_of(finding.code),
                           finding.fix ? fmt::format(R"( <a href="#fix{}">what to do</a>)", *finding.fix) : "",
                           list_of(details));
    }
  }

  void add_fixes(std::string_view title, const std::vector<Fix>& fixes) {
    if (!fixes.empty()) html_ += element("h2", title);
    for (const Fix& fix : fixes) {
      html_ += fmt::format(R"(<section class="fix"{}><p>{} {}</p>)",
                           &fixes == &report_.fixes ? fmt::format(R"( id="fix{}")", &fix - fixes.data()) : "",
                           link_to(fix.location), element("b", fix.message));
      html_ += list_of(fix.details);
      if (fix.caveat) html_ += list_of(warnings_of(fix));
      if (!fix.rejected.empty()) html_ += list_of(describe_rejected_layouts(fix));
      add_effects(fix);
      add_patch(fix.patch);
      if (!fix.accesses_after.empty()) add_before_and_after(fix);
      html_ += "</section>\n";
    }
  }

  void add_effects(const Fix& fix) {
    std::vector<std::vector<std::string>> rows = {{"Launch", "Cycles", "Conflicts", "Bytes", "Blocks on a unit"}};
    for (const FixEffect& effect : fix.effects) {
      const auto change = [&](auto figure) {
        return fmt::format("{} → {}", figure(effect.before), figure(effect.after));
      };
      using State = FixEffect::State;
      rows.push_back({fmt::format("{} on {}", shortened(effect.kernel), effect.architecture),
                      change([](const State& state) { return grouped(state.cycles.all); }),
                      change([](const State& state) { return grouped(state.cycles.conflicts); }),
                      change([](const State& state) { return grouped(static_cast<double>(state.shared_bytes)); }),
                      effect.before.blocks_per_unit ? change([](const State& state) { return *state.blocks_per_unit; })
                                                    : "not known"});
    }
    if (rows.size() > 1) html_ += table_of(rows);
  }

  void add_patch(std::string_view patch) {
    std::string html;
    for (const std::string_view line : lines_of(patch)) {
      const bool is_change =
          (line.starts_with('+') || line.starts_with('-')) && !line.starts_with("+++ b") && !line.starts_with("--- a");
      html += (is_change ? element(line.starts_with('+') ? "ins" : "del", line) : escape_markup(line)) + "\n";
    }
    if (!patch.empty()) html_ += R"(<pre class="wide">)" + html + "</pre>";
  }

  void add_before_and_after(const Fix& fix) {
    html_ += R"(<div class="sides">)";
    for (const auto& [title, accesses] :
         {std::pair("Before", &fix.accesses_before), std::pair("After", &fix.accesses_after)}) {
      const auto dearest = std::ranges::max_element(*accesses, {}, [](const SharedAccess& access) {
        return std::pair(access.ways.high, access.kind == AccessKind::load);
      });
      html_ += "<div>" + element("h3", title);
      for (const SharedAccess& access : *accesses)
        html_ += picture_of(access, fix.effects.front().block, "", &access == &*dearest);
      html_ += "</div>";
    }
    html_ += "</div>";
  }

  void add_launches() {
    if (!by_line_.empty()) html_ += element("h2", "Launches");
    for (const KernelPrediction& kernel : report_.kernels) {
      if (kernel.accesses.empty()) continue;
      std::vector<std::string> lines = {
          fmt::format("{}: {} ({})", kernel.grid ? "the launch" : "each block",
                      cycles_of({kernel.totals.all_cycles(), kernel.totals.conflict_cycles}, kernel),
                      name_of(kernel.totals.certainty))};
      for (const Assumption& assumption : kernel.assumptions) lines.push_back("assuming that " + assumption.text);
      if (kernel.floors && kernel.totals.conflict_cycles.low != 0)
        std::ranges::move(floors_of(*kernel.floors), std::back_inserter(lines));
      html_ += element("p", launch_of(kernel)) + list_of(lines);
    }
  }

  static WeighedCycles cost_of(const Accesses& accesses) {
    WeighedCycles sum;
    for (const auto& [kernel, access] : accesses) sum += access->as_written ? WeighedCycles() : access->weighed;
    return sum;
  }

  void add_source(const std::string& file, const std::map<unsigned, Accesses>& by_line) {
    std::vector<std::string_view> lines = lines_of(report_.sources.at(file));
    lines.resize(std::max<std::size_t>(lines.size(), std::min<std::size_t>(by_line.rbegin()->first, 1 << 20)));
    double most = 1;
    for (const auto& [line, accesses] : by_line) most = std::max(most, cost_of(accesses).all);
    html_ += element("h2", file) +
             element("p", "The cycles are summed over the launches, and the conflicts are the red part.");
    html_ +=
        R"(<div class="wide"><table class="source"><tr><th>Line</th><th>Cycles</th><th>Conflicts</th><th></th><th></th></tr>)";
    for (unsigned line = 1; line <= lines.size(); ++line) {
      const auto next = by_line.lower_bound(line - std::min(line, kLinesAround));
      if (lines.size() > kMostLinesWhole && (next == by_line.end() || next->first > line + kLinesAround)) continue;
      const std::string text = element("pre", lines[line - 1]);
      const auto accesses = by_line.find(line);
      if (accesses == by_line.end()) {
        html_ += fmt::format("<tr><td>{}</td><td></td><td></td><td></td><td>{}</td></tr>\n", line, text);
        continue;
      }
      const WeighedCycles cost = cost_of(accesses->second);
      const auto has = [&](auto test) {
        return std::ranges::any_of(accesses->second, [&](const auto& entry) { return test(*entry.second); });
      };
      const bool is_unknown = has([](const SharedAccess& access) { return access.certainty == Certainty::unknown; });
      const std::string more =
          has([](const SharedAccess& access) { return !access.ways.is_exact(); }) ? " or more" : "";
      const auto shown = [&](double cycles) { return is_unknown ? "not known" : grouped(cycles) + more; };
      html_ += fmt::format(
          R"(<tr id="{}"><td>{}</td><td>{}</td><td>{}</td><td><span class="bar"><i style="width:{:.1f}%"></i><i style="width:{:.1f}%"></i></span></td><td>{})",
          anchor_of(file, line), line, shown(cost.all), shown(cost.conflicts), (cost.all - cost.conflicts) / most * 100,
          cost.conflicts / most * 100, text);
      for (const auto& [kernel, access] : accesses->second)
        html_ += picture_of(*access, kernel->block,
                            fmt::format(", in {} on {}", shortened(kernel->name), kernel->architecture), false);
      html_ += "</td></tr>\n";
    }
    html_ += "</table></div>\n";
  }

  const Report& report_;
  std::map<std::string, std::map<unsigned, Accesses>> by_line_;
  std::string html_;
};

}  // namespace

std::string to_html(const Report& report) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>lds-lint</title>
<style>{}</style>
</head>
<body>
{}<script>{}</script>
</body>
</html>
)",
                     page_file("page.css"), Page(report).body(), page_file("page.js"));
}

}  // namespace lds
