#pragma once

#include <clang/Frontend/CompilerInvocation.h>

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analyzer/frontend/clang/opening_includes.h"
#include "analyzer/frontend/clang/parser_input.h"

namespace lds {

/// Where the precompiled header of a preamble appears to be.
std::string preamble_path();

/// The opening lines are compiled as this file. It is in the folder of `source`, so a name in quotes finds the same
/// header.
std::string path_of_opening(llvm::StringRef source);

/// What is kept beside a preamble's precompiled header.
struct PreambleTrailer {
  /// The headers that were looked for in the project, in order, with what was found.
  std::vector<std::pair<std::string, std::optional<std::string>>> headers_sought;
  std::set<std::string> users_files;
  std::string notes;  ///< See preamble_notes.h.
};

struct WrittenPreamble {
  std::string header;
  PreambleTrailer trailer;
};

/// Runs Clang on the opening lines. `prelude` is the precompiled header that `invocation` loads, if it loads one. There
/// is no result if loading it would not be the same as reading the text.
std::optional<WrittenPreamble> write_preamble(const ParserInput& input, const OpeningIncludes& opening,
                                              const clang::CompilerInvocation& invocation, llvm::StringRef prelude,
                                              FileDependencies& dependencies);

}  // namespace lds
