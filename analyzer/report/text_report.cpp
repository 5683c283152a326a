#include "analyzer/report/text_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analyzer/report/lane_drawing.h"
#include "analyzer/report/messages.h"
#include "support/text.h"

namespace lds {
namespace {

constexpr std::size_t kMostLaunchesNamed = 4;

/// Where the launch's own total is not known, what it is made of.
void print_rates(Printer& printer, const KernelPrediction& kernel) {
  const auto print = [&](const std::string& what, const Cycles& part) {
    if (part.all.high == 0 || part.all.high == kUnbounded) return;
    printer.line(fmt::format("  {}: {}", what, cycles_of(part, kernel)));
  };
  const Totals& totals = kernel.totals;
  if (kernel.loops.empty() && !kernel.grid) print("each block", {totals.all_cycles(), totals.conflict_cycles});
  // The compiler may have made several loops of one, and the figure of one of them would pass for all.
  if (std::ranges::any_of(kernel.loops,
                          [](const UnknownLoopCost& loop) { return loop.per_iteration.all.high == kUnbounded; }))
    return;
  const std::string_view unit = kernel.grid ? "" : " in each block";
  for (const UnknownLoopCost& loop : kernel.loops)
    print(fmt::format("each compiled iteration of the loop at line {}{}", loop.location.line, unit),
          loop.per_iteration);
  if (!kernel.loops.empty()) print(fmt::format("outside those loops{}", unit), kernel.outside_loops);
}

void print_launch(Printer& printer, const KernelPrediction& kernel) {
  printer.line(launch_of(kernel));
  for (const Assumption& assumption : kernel.assumptions) printer.line("  assuming that " + assumption.text);
}

void print_fix(Printer& printer, const Fix& fix, const std::string& lead) {
  printer.diagnostic(fix.location, "note", lead + fix.message);
  printer.excerpt(fix.location.line, fix.excerpt, fix.replacement);
  for (const std::string& detail : fix.details) printer.line("  " + detail);
  if (fix.caveat) printer.line("  " + warning_of(*fix.caveat));
}

class FindingsPrinter {
 public:
  FindingsPrinter(Printer& printer, const Report& report, bool draws)
      : printer_(printer), report_(report), draws_(draws) {}

  void print() {
    // Neighbours that are about the same launches name them once.
    for (std::span<const Finding> rest = report_.findings; !rest.empty();) {
      const std::size_t alike =
          std::ranges::find_if(rest, [&](const Finding& f) { return f.kernels != rest[0].kernels; }) - rest.begin();
      print_alike(rest.first(alike));
      rest = rest.subspan(alike);
    }
    // Silence about a kernel must not rest on a guess that nobody was told of.
    for (std::size_t index = 0; index < report_.kernels.size(); ++index) {
      const KernelPrediction& kernel = report_.kernels[index];
      const bool is_guessed = kernel.block_is_assumed || !kernel.assumptions.empty();
      if (is_guessed && !kernel.accesses.empty() && !named_.contains(index)) print_launch(printer_, kernel);
    }
  }

 private:
  void print_alike(std::span<const Finding> findings) {
    for (const Finding& finding : findings) {
      printer_.diagnostic(finding.location, name_of(finding.severity),
                          fmt::format("{} [{}]", finding.message, name_of(finding.code)));
      printer_.excerpt(finding.location.line, finding.excerpt);
      for (const std::string& detail : finding.details) printer_.line("  " + detail);
      if (draws_ && (finding.code == FindingCode::bank_conflict || finding.code == FindingCode::possible_conflict))
        draw(finding);
    }
    for (const Finding& finding : findings) {
      if (!finding.fix || !advised_.insert(*finding.fix).second) continue;
      const Fix& fix = report_.fixes[*finding.fix];
      print_fix(printer_, fix, "");
      if (fix.kind == Fix::Kind::edit)
        printer_.line(
            fmt::format("  {}--diff shows this edit, and --fix makes it", fix.caveat ? "with --unsafe-fixes, " : ""));
    }
    const bool has_conflict = std::ranges::find(findings, FindingCode::bank_conflict, &Finding::code) != findings.end();
    const std::vector<std::size_t>& kernels = findings.front().kernels;
    const std::size_t shown = std::min(kernels.size(), kMostLaunchesNamed);
    for (std::size_t i = 0; i < shown; ++i) {
      const KernelPrediction& kernel = report_.kernels[kernels[i]];
      print_launch(printer_, kernel);
      if (i == 0) print_rates(printer_, kernel);
      if (!has_conflict || !kernel.floors || !weighed_.insert(kernels[i]).second) continue;
      for (const std::string& line : floors_of(*kernel.floors)) printer_.line("  " + line);
    }
    if (shown < kernels.size()) printer_.line(fmt::format("and {} more", kernels.size() - shown));
    named_.insert(kernels.begin(), kernels.end());
  }

  void draw(const Finding& finding) {
    const KernelPrediction& kernel = report_.kernels[finding.kernels.front()];
    draw_lanes(printer_, kernel, *std::ranges::max_element(kernel.accesses, {}, [&](const SharedAccess& access) {
                 return std::tuple(access.location == finding.location, access.array_id == finding.array_id,
                                   access.ways.low, access.ways.high);
               }));
  }

  Printer& printer_;
  const Report& report_;
  bool draws_;
  std::set<std::size_t> named_;
  std::set<std::size_t> weighed_;
  std::set<std::size_t> advised_;
};

void explain_line(Printer& printer, const Report& report, const Location& line) {
  for (const KernelPrediction& kernel : report.kernels) {
    bool has_any = false;
    for (const SharedAccess& access : kernel.accesses) {
      if (!access.serves_line(line.line) || (!line.file.empty() && access.location.file != line.file)) continue;
      printer.diagnostic(access.location, "note",
                         fmt::format("{}: {}, {}", access.text, ways_of(access), action_of(access)));
      if (access.lane_trace && !access.ways.is_exact()) printer.line("  " + access.reason_text());
      draw_lanes(printer, kernel, access);
      has_any = true;
    }
    if (has_any) print_launch(printer, kernel);
  }
}

void print_table(Printer& printer, const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const std::vector<std::string>& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  printer.line("");
  for (const std::vector<std::string>& row : rows) {
    std::string line = row[0] + std::string(widths[0] - row[0].size(), ' ');
    for (std::size_t column = 1; column < row.size(); ++column)
      line += fmt::format("  {:>{}}", row[column], widths[column]);
    printer.line(line);
  }
  printer.line("");
}

}  // namespace

std::string to_text(const Report& report, const TextStyle& style) {
  Printer printer(style.in_colour);
  for (const Fix& fix : report.applied) print_fix(printer, fix, style.is_preview ? "would fix: " : "fixed: ");
  if (style.explain && style.explain->line != 0) {
    explain_line(printer, report, *style.explain);
  } else {
    FindingsPrinter(printer, report, style.explain.has_value()).print();
    if (const auto rows = architecture_comparison(report); !rows.empty()) print_table(printer, rows);
  }
  for (const std::string& file : report.files_without_kernels) printer.line(file + ": no kernel in this file");
  for (const std::string& file : report.excluded_files) printer.line(file + ": excluded by .lds-lint.yaml");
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
