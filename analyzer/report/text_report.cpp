#include "analyzer/report/text_report.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <set>

#include "analyzer/report/finding_groups.h"
#include "analyzer/report/lane_drawing.h"
#include "analyzer/report/messages.h"
#include "support/table.h"
#include "support/text.h"

namespace lds {
namespace {

// Unless the text is verbose, lists end after so many items.
constexpr std::size_t kMostLaunches = 4;
constexpr std::size_t kMostInstances = 3;
constexpr std::size_t kMostPlaces = 8;
constexpr std::size_t kMostCalls = 3;

/// Where the launch's own total is not known, what it is made of.
std::vector<std::string> rates_of(const KernelPrediction& kernel) {
  std::vector<std::string> lines;
  const auto add = [&](const std::string& what, const Cycles& part) {
    if (part.all.high == 0 || part.all.high == kUnbounded) return;
    std::string line = fmt::format("{}: {}", what, cycles_of(part, kernel));
    if (!llvm::is_contained(lines, line)) lines.push_back(std::move(line));
  };
  const Totals& totals = kernel.totals;
  if (kernel.loops.empty() && !kernel.grid) add("each block", {totals.all_cycles(), totals.conflict_cycles});
  // The compiler may have made several loops of one, and the figure of one of them would pass for all.
  if (std::ranges::any_of(kernel.loops,
                          [](const UnknownLoopCost& loop) { return loop.per_iteration.all.high == kUnbounded; }))
    return lines;
  const std::string_view unit = kernel.grid ? "" : " in each block";
  for (const UnknownLoopCost& loop : kernel.loops)
    add(fmt::format("each compiled iteration of the loop at {}{}", cite(loop.location, kernel.location.file), unit),
        loop.per_iteration);
  if (!kernel.loops.empty()) add(fmt::format("outside those loops{}", unit), kernel.outside_loops);
  return lines;
}

void print_assumptions(Printer& printer, const KernelPrediction& kernel) {
  for (const Assumption& assumption : kernel.assumptions) printer.line("  assuming that " + assumption.text);
}

void print_fix(Printer& printer, const Fix& fix, const std::string& lead) {
  printer.diagnostic(fix.location, "note", lead + fix.message);
  printer.excerpt(fix.location.line, fix.excerpt, fix.replacement);
  for (const std::string& detail : fix.details) printer.line("  " + detail);
  for (const std::string& warning : warnings_of(fix)) printer.line("  " + warning);
  for (const std::string& line : describe_rejected_layouts(fix)) printer.line("  " + line);
}

class FindingsPrinter {
 public:
  FindingsPrinter(Printer& printer, const Report& report, const TextStyle& style)
      : printer_(printer), report_(report), style_(style), degrees_(report) {}

  void print() {
    std::vector<FindingGroup> groups;
    if (style_.is_verbose) {
      for (const Finding& finding : report_.findings) groups.push_back({&finding});
    } else {
      groups = group_findings(report_.findings);
    }
    // Neighbours that are about the same launches name them once.
    for (std::span<const FindingGroup> rest = groups; !rest.empty();) {
      const auto is_other = [&](const FindingGroup& group) { return group[0]->kernels != rest[0][0]->kernels; };
      const std::size_t alike = std::ranges::find_if(rest, is_other) - rest.begin();
      print_alike(rest.first(alike));
      rest = rest.subspan(alike);
    }
    for (std::size_t index = 0; index < report_.kernels.size() && style_.is_verbose; ++index) {
      const KernelPrediction& kernel = report_.kernels[index];
      if (kernel.accesses.empty() || named_.contains(index)) continue;
      printer_.line(launch_of(kernel));
      print_assumptions(printer_, kernel);
    }
  }

 private:
  std::size_t at_most(std::size_t count) const { return style_.is_verbose ? SIZE_MAX : count; }

  void print_alike(std::span<const FindingGroup> groups) {
    for (const FindingGroup& group : groups) print_group(group);
    bool has_conflict = false;
    for (const FindingGroup& group : groups) {
      const Finding& finding = *group.front();
      has_conflict |= finding.code == FindingCode::bank_conflict;
      if (!finding.fix || !advised_.insert(*finding.fix).second) continue;
      const Fix& fix = report_.fixes[*finding.fix];
      print_fix(printer_, fix, "");
      if (fix.kind == Fix::Kind::edit)
        printer_.line(
            fmt::format("  {}--diff shows this edit, and --fix makes it", fix.caveat ? "with --unsafe-fixes, " : ""));
    }
    print_launches(groups.front().front()->kernels, has_conflict);
  }

  void print_group(const FindingGroup& group) {
    const Finding& finding = *group.front();
    printer_.diagnostic(finding.location, name_of(finding.severity),
                        fmt::format("{} [{}]", finding.message, name_of(finding.code)));
    printer_.excerpt(finding.location.line, finding.excerpt);
    for (const std::string& call : calls_of(finding.calls, at_most(kMostCalls))) printer_.line("  " + call);
    if (finding.include_folders.empty() || style_.is_verbose) {
      for (const std::string& detail : finding.details) printer_.line("  " + detail);
    } else {
      std::vector<std::string> folders;
      for (const Finding* each : group) llvm::append_range(folders, each->include_folders);
      printer_.line("  " + suggest_include_folders(folders));
    }
    for (const std::string& line : degrees_.of(finding, at_most(kMostInstances))) printer_.line("  " + line);
    print_others(group);
    using enum FindingCode;
    if (style_.explain && llvm::is_contained({bank_conflict, possible_conflict, split_async_copy}, finding.code))
      draw(finding);
  }

  void print_others(const FindingGroup& group) {
    const Finding& first = *group.front();
    std::vector<std::string> places;
    double share = 0;
    for (const Finding* each : group) {
      share += each->share;
      const Location& at = each->location;
      const std::string place = at.file == first.location.file ? fmt::format("{}:{}", at.line, at.column) : at.file;
      if (at != first.location && !llvm::is_contained(places, place)) places.push_back(place);
    }
    if (group.size() == 1) return;
    std::string line = fmt::format("  the same holds {} {}", first.code == FindingCode::missing_header ? "for" : "at",
                                   list_in_words(places, kMostPlaces));
    if (places.empty())
      line = fmt::format("  the same holds for {} that this call makes",
                         counted(group.size() - 1, "more access", "more accesses"));
    printer_.line(share > 0 ? fmt::format("{}; together they lose {}", line, percentage(share)) : line);
  }

  /// The instances of a template that are launched alike share a line.
  void print_launches(const std::vector<std::size_t>& kernels, bool has_conflict) {
    const auto launch_key = [&](std::size_t index) {
      const KernelPrediction& kernel = report_.kernels[index];
      return std::tie(kernel.location, kernel.architecture, kernel.block, kernel.block_origin, kernel.assumptions);
    };
    std::vector<std::size_t> rest = kernels;
    for (std::size_t shown = 0; !rest.empty() && shown < at_most(kMostLaunches); ++shown) {
      const std::size_t first = rest.front();
      std::vector<std::string> names;
      std::erase_if(rest, [&](std::size_t index) {
        const bool is_alike = index == first || (!style_.is_verbose && launch_key(index) == launch_key(first));
        const std::string name = shortened(report_.kernels[index].name);
        if (is_alike && !llvm::is_contained(names, name)) names.push_back(name);
        return is_alike;
      });
      const KernelPrediction& kernel = report_.kernels[first];
      printer_.line(launch_of(kernel, list_in_words(names, kMostInstances)));
      print_assumptions(printer_, kernel);
      std::vector<std::string> floors;
      if (has_conflict && kernel.floors && weighed_.insert(first).second) floors = floors_of(*kernel.floors);
      const std::vector<std::string> rates = shown == 0 ? rates_of(kernel) : std::vector<std::string>();
      if (names.size() > 1 && !(floors.empty() && rates.empty())) printer_.line(fmt::format("  in {}:", names.front()));
      for (const std::string& line : llvm::concat<const std::string>(rates, floors)) printer_.line("  " + line);
    }
    if (!rest.empty())
      printer_.line(fmt::format("and {}, which --verbose lists", counted(rest.size(), "more launch", "more launches")));
    named_.insert(kernels.begin(), kernels.end());
  }

  void draw(const Finding& finding) {
    const KernelPrediction& kernel = report_.kernels[finding.kernels.front()];
    draw_lanes(printer_, kernel, *std::ranges::max_element(kernel.accesses, {}, [&](const SharedAccess& access) {
                 return std::tuple(access.location == finding.location,
                                   finding.code == FindingCode::split_async_copy ? access.weighed.excess_sectors : 0,
                                   access.array_id == finding.array_id, access.ways.low, access.ways.high);
               }));
  }

  Printer& printer_;
  const Report& report_;
  const TextStyle& style_;
  InstanceDegrees degrees_;
  std::set<std::size_t> named_;
  std::set<std::size_t> weighed_;
  std::set<std::size_t> advised_;
};

void explain_line(Printer& printer, const Report& report, const Location& line) {
  for (const KernelPrediction& kernel : report.kernels) {
    bool has_any = false;
    for (const SharedAccess& access : kernel.accesses) {
      const auto is_wanted = [&](const Location& place) {
        return place.line == line.line && (line.file.empty() || place.file == line.file);
      };
      if (llvm::none_of(access.places(), is_wanted)) continue;
      printer.diagnostic(access.location, "note",
                         fmt::format("{}: {}, {}", access.text, ways_of(access), action_of(access)));
      if (access.lane_trace && !access.ways.is_exact()) printer.line("  " + access.reason_text());
      draw_lanes(printer, kernel, access);
      has_any = true;
    }
    if (!has_any) continue;
    printer.line(launch_of(kernel));
    print_assumptions(printer, kernel);
  }
}

void print_table(Printer& printer, const std::vector<std::vector<std::string>>& rows) {
  printer.line("");
  for (const std::string& line : table_lines(rows)) printer.line(line);
  printer.line("");
}

}  // namespace

std::string to_text(const Report& report, const TextStyle& style) {
  Printer printer(style.in_colour);
  for (const Fix& fix : report.applied) print_fix(printer, fix, style.is_preview ? "would fix: " : "fixed: ");
  // A run that has nothing to report is its summary alone. That still says how many kernels rest on assumptions.
  const bool is_brief = !style.is_verbose && report.findings.empty() && !report.kernels.empty();
  if (style.explain && style.explain->line != 0) {
    explain_line(printer, report, *style.explain);
  } else if (!is_brief) {
    FindingsPrinter(printer, report, style).print();
    if (const auto rows = architecture_comparison(report); !rows.empty()) print_table(printer, rows);
  }
  if (!is_brief) {
    for (const std::string& file : report.files_without_kernels) printer.line(file + ": no kernel in this file");
    for (const std::string& file : report.excluded_files) printer.line(file + ": excluded by .lds-lint.yaml");
  }
  printer.line(summary_of(report));
  return printer.take();
}

std::string failures_to_text(const Report& report, bool in_colour) {
  Printer printer(in_colour);
  for (const Failure& failure : report.failures) {
    printer.diagnostic(failure.location, "error", failure.message);
    printer.excerpt(failure.location.line, failure.excerpt);
  }
  return printer.take();
}

}  // namespace lds
