#pragma once

#include <clang/Basic/LangOptions.h>
#include <clang/Basic/SourceLocation.h>
#include <clang/Basic/SourceManager.h>

#include "analyzer/core/report.h"

namespace clang {
class ASTContext;
class FunctionDecl;
}  // namespace clang

namespace lds {

/// Where the user sees a location: a macro's argument where it is written, and its body where it is used.
Location location_of(const clang::SourceManager& sources, clang::SourceLocation location);

/// A token as it is written, before the preprocessor has seen it.
struct RawToken {
  llvm::StringRef text;
  clang::SourceLocation location;
  bool starts_line = false;
};

/// From a place in a file up to the first token that `is_past_end`, or the file's end.
std::vector<RawToken> raw_tokens(const clang::SourceManager& sources, const clang::LangOptions& language,
                                 clang::SourceLocation start, llvm::function_ref<bool(const RawToken&)> is_past_end);

/// The file and the user's headers, each as often as it was read. `entered` is that of the PreprocessorRecord.
std::vector<clang::FileID> users_files(const clang::SourceManager& sources,
                                       llvm::ArrayRef<clang::SourceLocation> entered);

/// The texts of those, each once.
std::vector<llvm::StringRef> users_texts(const clang::SourceManager& sources,
                                         llvm::ArrayRef<clang::SourceLocation> entered);

/// A function's name with its namespaces and template arguments.
std::string display_name(const clang::FunctionDecl& function);

/// A message about one token.
Failure failure_at(const clang::ASTContext& ast, clang::SourceLocation location, std::string message);

/// The first line of `range`, with the range marked.
Excerpt excerpt_of(const clang::SourceManager& sources, const clang::LangOptions& language, clang::SourceRange range);

}  // namespace lds
