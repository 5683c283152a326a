#include "analyzer/frontend/clang/source_locations.h"

#include <clang/AST/ASTContext.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/SetVector.h>

#include <algorithm>

#include "analyzer/project/source_file.h"

namespace lds {
namespace {

/// In the text that Clang makes of -D and -include, which the user never sees.
bool is_in_flags(const clang::SourceManager& sources, clang::SourceLocation location) {
  return sources.isInPredefinedFile(sources.getFileLoc(location));
}

}  // namespace

Location location_of(const clang::SourceManager& sources, clang::SourceLocation location) {
  const clang::PresumedLoc presumed = sources.getPresumedLoc(sources.getFileLoc(location));
  if (presumed.isInvalid()) return {};
  const llvm::StringRef main_file = sources.getFileEntryRefForID(sources.getMainFileID())->getName();
  if (is_in_flags(sources, location)) return {main_file.str()};
  const auto [file, offset] = sources.getDecomposedLoc(sources.getFileLoc(location));
  const bool follows_mark =
      presumed.getColumn() == offset + 1 && offset >= 3 && sources.getBufferData(file).starts_with(kByteOrderMark);
  const unsigned column = presumed.getColumn() - (follows_mark ? kByteOrderMark.size() : 0);
  // A header is named as the file that was given is: from here, or from the root.
  const std::string name = presumed.getFilename();
  if (file == sources.getMainFileID()) return {name, presumed.getLine(), column};
  return {shortest_path(name, /*keeps_root=*/main_file.starts_with('/')), presumed.getLine(), column};
}

std::vector<RawToken> raw_tokens(const clang::SourceManager& sources, const clang::LangOptions& language,
                                 clang::SourceLocation start, llvm::function_ref<bool(const RawToken&)> is_past_end) {
  const auto [file, offset] = sources.getDecomposedLoc(start);
  const llvm::StringRef text = sources.getBufferData(file);
  clang::Lexer lexer(sources.getLocForStartOfFile(file), language, text.begin(), text.begin() + offset, text.end());
  std::vector<RawToken> tokens;
  for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(clang::tok::eof);) {
    const RawToken next{text.substr(sources.getFileOffset(token.getLocation()), token.getLength()), token.getLocation(),
                        token.isAtStartOfLine()};
    if (is_past_end(next)) break;
    tokens.push_back(next);
  }
  return tokens;
}

std::vector<clang::FileID> users_files(const clang::SourceManager& sources,
                                       llvm::ArrayRef<clang::SourceLocation> entered) {
  llvm::SetVector<clang::FileID> files;
  const auto add = [&](clang::FileID file) {
    const clang::SrcMgr::FileInfo& info = sources.getSLocEntry(file).getFile();
    if (info.getFileCharacteristic() == clang::SrcMgr::C_User && info.getContentCache().OrigEntry) files.insert(file);
  };
  add(sources.getMainFileID());
  for (const clang::SourceLocation start : entered) add(sources.getFileID(start));
  // UserText adds the headers that only another build includes.
  for (unsigned i = 0; i < sources.local_sloc_entry_size(); ++i) {
    const clang::SrcMgr::SLocEntry& entry = sources.getLocalSLocEntry(i);
    if (entry.isFile()) add(sources.getFileID(clang::SourceLocation::getFromRawEncoding(entry.getOffset())));
  }
  return {files.begin(), files.end()};
}

std::vector<llvm::StringRef> users_texts(const clang::SourceManager& sources,
                                         llvm::ArrayRef<clang::SourceLocation> entered) {
  std::vector<llvm::StringRef> texts;
  llvm::DenseSet<const clang::SrcMgr::ContentCache*> seen;
  for (const clang::FileID file : users_files(sources, entered)) {
    if (seen.insert(&sources.getSLocEntry(file).getFile().getContentCache()).second)
      texts.push_back(sources.getBufferDataOrNone(file).value_or(""));
  }
  return texts;
}

std::string display_name(const clang::FunctionDecl& function) {
  clang::PrintingPolicy policy = function.getASTContext().getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  policy.SuppressDefaultTemplateArgs = false;
  policy.UseEnumerators = true;
  std::string name;
  llvm::raw_string_ostream stream(name);
  function.getNameForDiagnostic(stream, policy, /*Qualified=*/true);
  return name;
}

Failure failure_at(const clang::ASTContext& ast, clang::SourceLocation location, std::string message) {
  return {location_of(ast.getSourceManager(), location), std::move(message),
          excerpt_of(ast.getSourceManager(), ast.getLangOpts(), location)};
}

Excerpt excerpt_of(const clang::SourceManager& sources, const clang::LangOptions& language, clang::SourceRange range) {
  if (range.isInvalid() || is_in_flags(sources, range.getBegin())) return {};
  const auto [file, begin] = sources.getDecomposedLoc(sources.getFileLoc(range.getBegin()));
  const llvm::StringRef text = sources.getBufferData(file);
  const std::size_t text_begin =
      text.starts_with(kByteOrderMark) ? std::min<std::size_t>(kByteOrderMark.size(), begin) : 0;
  const std::size_t line_begin = std::max(text.take_front(begin).find_last_of("\r\n") + 1, text_begin);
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
