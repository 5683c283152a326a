#pragma once

// A preamble is the headers that a file opens with, precompiled. For a file that starts
//
//     #include <cute/tensor.hpp>
//     #include "helpers.cuh"
//     #define TILE 32
//
// the first two lines are compiled by themselves, as a file of the same folder, on top of the precompiled prelude. A
// parse then loads that, and starts at the third line. Nothing changes its place, so the code means what it did. The
// key has only those lines, the folder and the flags, so a file keeps its preamble through edits, and shares it with
// others that open alike.
//
// Making a preamble takes longer than reading its headers. So a parse that has read them only leaves an offer in the
// cache, and the preamble is made once another text opens with the same headers, and none of them has changed.

#include <clang/Frontend/CompilerInstance.h>

#include <optional>
#include <string>

#include "analyzer/cache/cache.h"
#include "analyzer/frontend/clang/parser_input.h"
#include "analyzer/frontend/clang/preamble_notes.h"

namespace lds {

class Preamble {
 public:
  /// The input and the cache must outlive it.
  Preamble(const ParserInput& input, const Cache& cache);

  /// Whether the cache has an offer, so that `load` may succeed.
  bool is_offered() const { return offered_by_.has_value(); }

  /// Has `invocation` load the preamble, which is added to `files`. If the cache lacks it, it is made if it is due and
  /// that is allowed. Returns false if it is not to be had. It may then have looked for headers in the project, but
  /// only for those that the parse will look for too.
  bool load(clang::CompilerInvocation& invocation, llvm::vfs::OverlayFileSystem& files, bool may_make,
            FileDependencies& dependencies);

  /// After a load, and before the parse: has the parse start after the opening lines, and gives what they have left.
  RestoredPreamble restore(clang::CompilerInstance& compiler) const;

  /// After a parse without it: leaves an offer, if the opening headers have taken much of that parse.
  void offer(const clang::SourceManager& sources, const PreprocessorRecord& record) const;

 private:
  const ParserInput& input_;
  const Cache& cache_;
  OpeningIncludes opening_;
  std::string key_;
  std::optional<std::string> offered_by_;  ///< A digest of the text whose parse has left the offer.
  std::string notes_;
};

}  // namespace lds
