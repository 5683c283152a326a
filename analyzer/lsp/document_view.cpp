#include "analyzer/lsp/document_view.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "analyzer/lsp/text_positions.h"
#include "analyzer/report/lane_drawing.h"
#include "analyzer/report/messages.h"
#include "support/text.h"

namespace lds {
namespace {

using llvm::lsp::DiagnosticSeverity;
using llvm::lsp::Range;

/// A hover draws the dearest launch, and names this many more.
constexpr std::size_t kMostOtherLaunches = 4;

/// The length of the name that a text starts with, together with its subscripts or its arguments.
std::size_t length_of_expression(llvm::StringRef text) {
  int depth = 0;
  return text
      .take_while([&](char c) {
        if (c == '(' || c == '[') return ++depth > 0;
        if (c == ')' || c == ']') return --depth >= 0;
        return c != '\r' && c != '\n' && (depth > 0 || llvm::isAlnum(c) || llvm::StringRef("_.:*&").contains(c));
      })
      .size();
}

/// The fence is longer than any within the text, so that nothing there is read as Markdown.
std::string as_code_block(const std::string& text) {
  std::string fence = "```";
  while (contains(text, fence)) fence += '`';
  return fmt::format("{0}text\n{1}{0}", fence, text);
}

/// What one launch does at one place.
struct Visit {
  const KernelPrediction* kernel = nullptr;
  std::vector<const SharedAccess*> accesses;

  const SharedAccess& worst() const {
    return **std::ranges::max_element(accesses, {}, [](const SharedAccess* each) { return each->ways.high; });
  }

  double share() const {
    double own = 0;
    double all = 0;
    for (const SharedAccess& access : kernel->accesses) {
      if (access.as_written) continue;
      all += access.weighed.all;
      if (llvm::is_contained(accesses, &access)) own += access.weighed.all;
    }
    return all > 0 ? own / all : 0;
  }
};

std::string hover_for(std::span<const Visit> visits) {
  Printer printer(/*in_colour=*/false);
  const KernelPrediction& kernel = *visits.front().kernel;
  for (const SharedAccess* access : visits.front().accesses) {
    printer.line(fmt::format("{}: {}, {}", access->text, ways_of(*access), action_of(*access)));
    if (access->lane_trace && !access->ways.is_exact()) printer.line("  " + access->reason_text());
    draw_lanes(printer, kernel, *access);
  }
  printer.line(launch_of(kernel));
  for (const Assumption& assumption : kernel.assumptions) printer.line("  assuming that " + assumption.text);
  for (const Visit& other : llvm::ArrayRef(visits.data(), visits.size()).drop_front().take_front(kMostOtherLaunches))
    printer.line(fmt::format("{} in {}", ways_of(other.worst()), launch_of(*other.kernel)));
  return as_code_block(printer.take());
}

std::string title_of(const Fix& fix) {
  std::string title = fmt::format("{} '{}': {}", fix.caveat ? "Unsafe edit of" : "Edit", fix.array, fix.message);
  if (fix.caveat) title += "; check that " + describe(*fix.caveat);
  for (const Caveat& caveat : fix.more_caveats) title += ", and that " + describe(caveat);
  return printable_line(title);
}

class Viewer {
 public:
  Viewer(const Report& report, const std::string& path, SourceTexts& texts)
      : report_(report), path_(path), texts_(texts) {}

  DocumentView make() {
    for (const Failure& failure : report_.failures) add_failure(failure);
    for (const Finding& finding : report_.findings) add_finding(finding);
    for (const auto& [index, fix] : llvm::enumerate(report_.fixes)) {
      if (fix.kind == Fix::Kind::edit) add_action(fix, std::move(warned_at_[index]));
    }
    add_accesses();
    return std::move(view_);
  }

 private:
  const std::string& real_path_of(const std::string& file) {
    const auto [entry, is_new] = real_paths_.try_emplace(file);
    if (is_new) entry->second = file.empty() ? path_ : real_path(file);
    return entry->second;
  }

  bool is_here(const Location& location) { return real_path_of(location.file) == path_; }

  const TextPositions& positions_in(const std::string& file) {
    return positions_.try_emplace(file, texts_.of(file)).first->second;
  }

  /// `underlined` is the text that is thought to start there.
  Range range_at(const Location& location, const std::string& underlined = "") {
    const std::string& file = real_path_of(location.file);
    const std::size_t offset = positions_in(file).offset_of(location);
    const llvm::StringRef rest = llvm::StringRef(texts_.of(file)).substr(offset);
    const bool is_right = !underlined.empty() && rest.starts_with(underlined);
    return positions_in(file).range_of(offset, is_right ? underlined.size() : length_of_expression(rest));
  }

  DocumentView::Place place_of(const Location& location, std::string message) {
    return {real_path_of(location.file), range_at(location), std::move(message)};
  }

  void add_failure(const Failure& failure) {
    if (is_here(failure.location)) {
      view_.diagnostics.push_back({.range = range_at(failure.location, failure.excerpt.underlined()),
                                   .message = printable_line(failure.message)});
    } else {
      view_.diagnostics.push_back(
          {.message = printable_line(
               fmt::format("in {}: {}", failure.location.line != 0 ? cite(failure.location, "") : failure.location.file,
                           failure.message)),
           .related = {place_of(failure.location, "the error is here")}});
    }
  }

  /// Where to show a finding. One in another file stands at the access that it leads to here, or else, if it is a
  /// warning on a kernel that is launched here or comes from a header, at the launch or the top of the document.
  std::optional<Range> range_for(const Finding& finding) {
    if (is_here(finding.location)) return range_at(finding.location, finding.excerpt.underlined());
    for (const CallSite& call : llvm::reverse(finding.calls.sites)) {
      if (is_here(call.location)) return range_at(call.location);
    }
    if (finding.severity != Severity::warning) return std::nullopt;
    for (const std::size_t kernel : finding.kernels) {
      const std::optional<Location>& launch = report_.kernels[kernel].launched_at;
      if (launch && is_here(*launch)) return range_at(*launch);
    }
    return is_header(path_) ? std::nullopt : std::optional(Range());
  }

  void add_finding(const Finding& finding) {
    const std::optional<Range> range = range_for(finding);
    if (!range) return;
    DocumentView::Diagnostic diagnostic{
        *range, finding.severity == Severity::warning ? DiagnosticSeverity::Warning : DiagnosticSeverity::Information,
        std::string(name_of(finding.code)), whole_message(finding, report_)};
    if (!is_here(finding.location)) {
      diagnostic.message.insert(0, printable_line(fmt::format("at {}: ", cite(finding.location, ""))));
      diagnostic.related.push_back(place_of(finding.location, "the finding stands here"));
    }
    if (finding.fix) {
      const Fix& fix = report_.fixes[*finding.fix];
      diagnostic.related.push_back(place_of(fix.location, printable_line(fix.message)));
      warned_at_[*finding.fix].push_back(*range);
    }
    view_.diagnostics.push_back(std::move(diagnostic));
  }

  void add_action(const Fix& fix, std::vector<Range> offered_at) {
    if (is_here(fix.location)) offered_at.push_back(range_at(fix.location, fix.excerpt.underlined()));
    DocumentView::Action action{std::move(offered_at), title_of(fix), !fix.caveat, real_path_of(fix.file)};
    for (const auto& [offset, length, replacement] : fix.edits)
      action.edits.emplace_back(positions_in(action.file).range_of(offset, length), replacement);
    view_.actions.push_back(std::move(action));
  }

  void add_accesses() {
    std::map<Location, std::vector<Visit>> by_place;
    std::set<Location> hinted;
    for (const KernelPrediction& kernel : report_.kernels) {
      for (const SharedAccess& access : kernel.accesses) {
        hinted.insert(is_here(access.location) ? access.location : access.calls.written_at(access.location));
        for (const Location& place : access.places()) {
          if (is_here(place)) add_visit(kernel, access, by_place[place]);
        }
      }
    }
    for (auto& [place, visits] : by_place) {
      // The dearest comes first, and then the order is that of the report.
      std::ranges::sort(visits, [](const Visit& a, const Visit& b) {
        return std::pair(b.worst().ways.high, a.kernel) < std::pair(a.worst().ways.high, b.kernel);
      });
      const SharedAccess& worst = visits.front().worst();
      view_.accesses.push_back(
          {range_at(place, worst.text), hover_for(visits),
           hinted.contains(place) ? fmt::format("{}, {}", ways_of(worst), percentage(visits.front().share())) : ""});
    }
  }

  static void add_visit(const KernelPrediction& kernel, const SharedAccess& access, std::vector<Visit>& visits) {
    if (visits.empty() || visits.back().kernel != &kernel) visits.push_back({&kernel});
    if (!llvm::is_contained(visits.back().accesses, &access)) visits.back().accesses.push_back(&access);
  }

  const Report& report_;
  const std::string& path_;
  SourceTexts& texts_;
  std::map<std::string, std::string> real_paths_;
  std::map<std::string, TextPositions> positions_;
  std::map<std::size_t, std::vector<Range>> warned_at_;  ///< By the number of the fix.
  DocumentView view_;
};

}  // namespace

DocumentView view_of(const Report& report, const std::string& path, SourceTexts& texts) {
  return Viewer(report, path, texts).make();
}

DocumentView view_of_failure(const std::string& message) {
  return {.diagnostics = {{.message = printable_line(message)}}};
}

}  // namespace lds
