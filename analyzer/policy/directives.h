#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analyzer/core/report.h"
#include "analyzer/project/source_file.h"

namespace lds {

/// A comment that speaks of some lines.
struct Directive {
  Location location;
  Excerpt excerpt;
  unsigned first_line = 0;
  unsigned last_line = 0;
  bool is_conditional = false;  ///< It stands under an #if, so its lines may not have been compiled.

  bool covers(unsigned line) const { return first_line <= line && line <= last_line; }
};

/// NOLINT in any of clang-tidy's forms.
struct Suppression : Directive {
  std::vector<std::string> patterns;  ///< They may be other tools'.

  bool names(FindingCode code) const;
};

/// `lds-lint: expect ways<=2`.
struct Expectation : Directive {
  unsigned most_ways = 0;
};

struct Directives {
  std::vector<Suppression> suppressions;
  std::vector<Expectation> expectations;
  std::vector<Failure> errors;
};

Directives read_directives(const SourceFile& file);

}  // namespace lds
