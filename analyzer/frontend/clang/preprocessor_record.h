#pragma once

#include <clang/Basic/SourceLocation.h>

#include <set>
#include <string>
#include <vector>
#include "analyzer/frontend/clang/standard_includes.h"

namespace clang {
class IdentifierInfo;
class Preprocessor;
}  // namespace clang

namespace lds {

struct MissingHeader {
  std::string name;
  clang::SourceLocation location;
  bool is_quoted = false;
};

/// What the preprocessor saw of the user's code, which tells what a parse with errors has lost.
struct PreprocessorRecord {
  std::vector<MissingHeader> missing_headers;
  std::vector<clang::SourceLocation> kernel_keywords;  ///< Each use of __global__.
  std::vector<clang::SourceLocation> launch_brackets;  ///< Each <<<.
  std::vector<clang::SourceLocation> shared_keywords;  ///< Each use of __shared__.
  std::vector<clang::SourceLocation> kernel_strings;   ///< The string literals that hold the head of a kernel.
  /// Each identifier that reached the parser.
  std::vector<std::pair<const clang::IdentifierInfo*, clang::SourceLocation>> identifiers;
  /// Macros that were tested, and not defined, after a header was missing that might have defined them.
  std::set<std::string> defaulted_macros;
  std::set<std::string> vendors_macros;     ///< Those of them that a missing header of the vendor's might have defined.
  bool tests_compiler = false;              ///< A conditional of the user's has a macro that tells nvcc from Clang.
  std::vector<clang::SourceRange> skipped;  ///< What conditionals have left out of the user's files, in order.
  std::set<std::string> files;              ///< The user's, by real_path.
  StandardIncludeWatch standard_includes;   ///< It does nothing until it is started.
};

/// Has the preprocessor fill in `record`, and go on where a header is missing.
void record_preprocessing(clang::Preprocessor& preprocessor, PreprocessorRecord& record);

}  // namespace lds
