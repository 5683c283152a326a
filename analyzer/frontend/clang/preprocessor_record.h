#pragma once

#include <clang/Basic/SourceLocation.h>

#include <set>
#include <string>
#include <vector>

namespace clang {
class Preprocessor;
}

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
  /// Macros that were tested, and not defined, after a quoted header was missing that might have defined them.
  std::set<std::string> defaulted_macros;
  std::set<std::string> files;  ///< The user's, by real_path.
};

/// Has the preprocessor fill in `record`, and go on where a header is missing.
void record_preprocessing(clang::Preprocessor& preprocessor, PreprocessorRecord& record);

}  // namespace lds
