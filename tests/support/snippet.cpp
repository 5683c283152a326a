#include "tests/support/snippet.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iterator>
#include <sstream>
#include <stdexcept>

#include "analyzer/cache/cache.h"
#include "analyzer/cli/command_line.h"
#include "analyzer/report/text_report.h"
#include "tests/support/files.h"

namespace lds {

std::ostream& operator<<(std::ostream& stream, const Count& count) { return stream << count.low << ".." << count.high; }
std::ostream& operator<<(std::ostream& stream, Certainty certainty) { return stream << name_of(certainty); }

}  // namespace lds

namespace lds::test {

LintOptions options_from(const std::string& flags) {
  std::istringstream words("test.cu --verify-ir " + flags);
  CommandLine line = parse_command_line(std::vector<std::string>(std::istream_iterator<std::string>(words), {}));
  if (line.uses_cache) line.options.cache = std::make_shared<Cache>(shared_cache_folder());
  return line.options;
}

Report lint_source(const std::string& source, const std::string& flags) {
  Report report = lint(std::vector<Input>{{{"test.cu", source}}}, options_from(flags));
  if (!report.failures.empty()) throw std::runtime_error(failures_to_text(report, false));
  return report;
}

std::string kernel_with(const std::string& body) {
  return "extern __shared__ __align__(16) int s[]; __global__ void k(int* data, int n) { const int t = threadIdx.x;\n" +
         body + "\n}\n";
}

Report lint_body(const std::string& body, const std::string& flags) {
  return lint_source(kernel_with(body), "--block 32 --grid 1 " + flags);
}

KernelPrediction predict(const std::string& body, const std::string& flags) {
  return lint_body(body, flags).kernels.at(0);
}

std::vector<std::string> findings_of(const Report& report) {
  std::vector<std::string> lines;
  lines.reserve(report.findings.size());
  for (const Finding& finding : report.findings) {
    lines.push_back(fmt::format("{}: {}: {}", finding.location.line, name_of(finding.severity), finding.message));
  }
  return lines;
}

std::string instructions_of(const KernelPrediction& kernel) {
  std::vector<std::string> names;
  for (const SharedAccess& access : kernel.accesses) {
    if (std::ranges::find(names, access.instruction) == names.end()) names.push_back(access.instruction);
  }
  return fmt::format("{}", fmt::join(names, " "));
}

}  // namespace lds::test
