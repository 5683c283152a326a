#include "analyzer/frontend/source_text.h"

#include <clang/Lex/Lexer.h>

#include <algorithm>

namespace lds {

Place place_of(const clang::SourceManager& sources, clang::SourceLocation location) {
  const clang::PresumedLoc presumed = sources.getPresumedLoc(sources.getFileLoc(location));
  if (presumed.isInvalid()) return {};
  llvm::StringRef file = presumed.getFilename();
  if (!sources.isInMainFile(location)) file.consume_front("./");
  return {file.str(), presumed.getLine(), presumed.getColumn()};
}

Excerpt excerpt_of(const clang::SourceManager& sources, const clang::LangOptions& language, clang::SourceRange range) {
  if (range.isInvalid()) return {};
  const auto [file, begin] = sources.getDecomposedLoc(sources.getFileLoc(range.getBegin()));
  const llvm::StringRef text = sources.getBufferData(file);
  const std::size_t line_begin = text.take_front(begin).find_last_of("\r\n") + 1;
  const llvm::StringRef line = text.slice(line_begin, text.find_first_of("\r\n", begin));

  // What ends in a macro's body ends where the use of that macro does.
  clang::SourceLocation last_token = range.getEnd();
  while (last_token.isMacroID()) {
    last_token = sources.isMacroArgExpansion(last_token) ? sources.getImmediateSpellingLoc(last_token)
                                                         : sources.getImmediateExpansionRange(last_token).getEnd();
  }
  const auto [end_file, last] = sources.getDecomposedLoc(last_token);
  const std::size_t end = end_file == file && last >= begin
                              ? last + clang::Lexer::MeasureTokenLength(last_token, sources, language)
                              : begin;
  return {line.str(), static_cast<unsigned>(begin - line_begin),
          static_cast<unsigned>(std::min(end - line_begin, line.size()))};
}

}  // namespace lds
