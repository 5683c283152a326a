#pragma once

#include <string>

#include "analyzer/driver/apply_fixes.h"
#include "tests/support/snippet.h"

namespace lds::test {

/// What `--fix` makes of a source, as test.cu.
struct Edited {
  std::string text;
  Report report;

  explicit Edited(const std::string& source, const std::string& flags = "") : text(source) {
    FixedSources fixed = lint_and_fix(std::vector<Input>{{{"test.cu", source}}}, options_from(flags));
    if (!fixed.changes.empty()) text = fixed.changes.at("test.cu").after;
    report = std::move(fixed.report);
  }

  bool has_warning() const { return std::ranges::count(report.findings, Severity::warning, &Finding::severity) != 0; }
};

/// The first fix that a source gets.
inline Fix first_fix(const std::string& source, const std::string& flags = "") {
  return lint_source(source, flags).fixes.at(0);
}

/// "safe", the kind of the caveat, or the kind of the refusal.
inline std::string verdict_on(const Fix& fix) {
  if (fix.kind != Fix::Kind::edit) return std::string(name_of(fix.refusal.value().kind));
  return fix.caveat ? std::string(name_of(fix.caveat->kind)) : "safe";
}

/// A kernel with `x`, `y` and `out`, and a launch of it. The body starts on line 3.
inline std::string launched(const std::string& body, const std::string& block = "32, 32") {
  return "__global__ void k(float* out, int n) {\n  const int x = threadIdx.x, y = threadIdx.y;\n" + body +
         "\n}\nvoid host(float* out, int n) { k<<<1, dim3(" + block + ")>>>(out, n); }\n";
}

/// A body that writes the rows of `tile` and reads its columns.
inline std::string transposing(const std::string& extents, const std::string& more = "") {
  return "  __shared__ float tile" + extents + ";\n  tile[y][x] = out[y * 32 + x];\n  __syncthreads();\n" +
         "  out[y * 32 + x] = tile[x][y];\n" + more;
}

}  // namespace lds::test
