#pragma once

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/ArrayRef.h>

#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace clang {
class IdentifierInfo;
class Preprocessor;
}  // namespace clang

namespace lds {

class StandardIncludeWatch;

struct MissingHeader {
  std::string name;
  clang::SourceLocation location;
  bool is_quoted = false;
};

/// What the preprocessor saw of the user's code, which tells what a parse with errors has lost. It is plain data,
/// so that a preamble can keep its own.
struct PreprocessorRecord {
  struct Name {
    std::string text;
    bool is_precompiled = false;  ///< A precompiled header had it before the parser first met it.
  };

  struct Identifier {
    std::uint32_t name = 0;  ///< Its place in `names`.
    clang::SourceLocation location;
  };

  std::vector<MissingHeader> missing_headers;
  bool lacks_header = false;          ///< The user's code includes one that is missing, and that is not the vendor's.
  bool lacks_vendors_header = false;  ///< It includes one of the vendor's that is missing.
  std::vector<clang::SourceLocation> kernel_keywords;  ///< Each use of __global__.
  std::vector<clang::SourceLocation> launch_brackets;  ///< Each <<<.
  std::vector<clang::SourceLocation> shared_keywords;  ///< Each use of __shared__.
  std::vector<clang::SourceLocation> kernel_strings;   ///< The string literals that hold the head of a kernel.
  std::vector<Name> names;              ///< One that is met both in a preamble and after it stands here twice.
  std::vector<Identifier> identifiers;  ///< Each that reached the parser.
  /// Macros that were tested, and not defined, after a header was missing that might have defined them.
  std::set<std::string> defaulted_macros;
  std::set<std::string> vendors_macros;     ///< Those of them that a missing header of the vendor's might have defined.
  bool tests_compiler = false;              ///< A conditional of the user's has a macro that tells nvcc from Clang.
  std::vector<clang::SourceRange> skipped;  ///< What conditionals have left out of the user's files, in order.
  std::set<std::string> files;              ///< The user's, by real_path.
  std::vector<clang::SourceLocation> entered;  ///< The start of each header that was read, the system's too.

  /// Each place where one of these reached the parser, in order.
  std::vector<std::pair<const clang::IdentifierInfo*, clang::SourceLocation>> uses_of(
      llvm::ArrayRef<const clang::IdentifierInfo*> wanted) const;

  /// Whether the precompiled prelude may use a name, which `uses_of` would not show.
  bool may_be_in_prelude(const clang::IdentifierInfo& name) const;
};

/// Has the preprocessor fill in `record`, and go on where a header is missing. If there is a `watch`, it is given
/// the tokens too.
void record_preprocessing(clang::Preprocessor& preprocessor, PreprocessorRecord& record,
                          StandardIncludeWatch* watch = nullptr);

}  // namespace lds
