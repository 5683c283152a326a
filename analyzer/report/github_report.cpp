#include "analyzer/report/github_report.h"

#include <fmt/format.h>

#include "analyzer/report/messages.h"
#include "support/text.h"

namespace lds {
namespace {

/// So that no text of the user's can end a command or start one.
std::string escaped(std::string_view text, std::string_view also = "") {
  std::string safe;
  for (const char c : text) {
    const bool is_special = c == '%' || c == '\r' || c == '\n' || also.find(c) != std::string_view::npos;
    safe += is_special ? fmt::format("%{:02X}", c) : std::string(1, c);
  }
  return safe;
}

std::string command(std::string_view level, std::string_view title, const Location& location,
                    const std::string& message) {
  std::string where;
  if (!location.file.empty()) where = ",file=" + escaped(printable_line(location.file), ":,");
  if (location.line != 0) where += fmt::format(",line={},col={}", location.line, location.column);
  return fmt::format("::{} title={}{}::{}\n", level, title, where, escaped(message));
}

}  // namespace

std::string to_github_annotations(const Report& report) {
  std::string text;
  for (const Failure& failure : report.failures)
    text += command("error", "lds-lint", failure.location, printable(failure.message));
  for (const Finding& finding : report.findings) {
    text +=
        command(finding.severity == Severity::warning ? "warning" : "notice",
                fmt::format("lds-lint ({})", name_of(finding.code)), finding.location, whole_message(finding, report));
  }
  return text + summary_of(report) + "\n";
}

}  // namespace lds
