#include "analyzer/frontend/parse/launch_comments.h"

#include <clang/AST/DeclTemplate.h>

#include "analyzer/frontend/clang/source_locations.h"
#include "analyzer/project/launch_hint.h"
#include "support/input_error.h"

namespace lds {
namespace {

bool is_line_break(char c) { return c == '\n' || c == '\r'; }

/// The comments that belong to a function's head, which runs from `first` to the opening `brace`: those within its
/// lines, those directly above it, and those that open its body. The two point into the text of the tokens.
std::vector<llvm::StringRef> comments_at_head(llvm::ArrayRef<SourceToken> tokens, const char* first,
                                              const char* brace) {
  const auto index_of = [&](const char* at) -> std::size_t {
    return llvm::partition_point(tokens, [&](const SourceToken& token) { return token.text.begin() < at; }) -
           tokens.begin();
  };
  const auto start_of_line = [&](std::size_t index) {
    while (index > 0 && !tokens[index].starts_line) --index;
    return index;
  };
  const auto end_of_line = [&](std::size_t index) {
    do ++index;
    while (index < tokens.size() && !tokens[index].starts_line);
    return index;
  };
  const auto are_comments = [&](std::size_t from, std::size_t to) {
    return llvm::all_of(tokens.slice(from, to - from), std::mem_fn(&SourceToken::is_comment));
  };

  const std::size_t opening = index_of(brace);
  if (opening == tokens.size()) return {};
  std::size_t begin = start_of_line(std::min(index_of(first), opening));
  while (begin > 0 && are_comments(start_of_line(begin - 1), begin)) begin = start_of_line(begin - 1);
  std::size_t end = end_of_line(opening);
  const bool ends_on_that_line =
      llvm::any_of(tokens.slice(opening, end - opening), [](const SourceToken& token) { return token.text == "}"; });
  while (!ends_on_that_line && end < tokens.size() && tokens[end].is_comment) ++end;

  std::vector<llvm::StringRef> comments;
  for (const SourceToken& token : tokens.slice(begin, end - begin)) {
    if (token.is_comment) comments.push_back(token.text);
  }
  return comments;
}

/// Each `lds-lint: ...` of a comment, to the end of its line. The marker must open the comment or follow the star that
/// starts a line of it, so that prose may mention it.
std::vector<llvm::StringRef> marked_lines_of(llvm::StringRef comment) {
  std::vector<llvm::StringRef> lines;
  for (std::size_t at = comment.find(kCommentMarker); at != llvm::StringRef::npos;
       at = comment.find(kCommentMarker, at + 1)) {
    const llvm::StringRef before = comment.take_front(at).rtrim(" \t!");
    if (before.ends_with("//") || before.ends_with("*"))
      lines.push_back(comment.substr(at).take_until(is_line_break).split("*/").first.split("//").first);
  }
  return lines;
}

Hints hints_in_comments(const clang::FunctionDecl& written, const ParsedFile& parsed) {
  const clang::SourceManager& sources = parsed.ast().getSourceManager();
  const clang::FunctionTemplateDecl* generic = written.getDescribedFunctionTemplate();
  const auto [file, first] =
      sources.getDecomposedExpansionLoc(generic != nullptr ? generic->getBeginLoc() : written.getBeginLoc());
  const auto [brace_file, brace] = sources.getDecomposedExpansionLoc(
      written.getBody() != nullptr ? written.getBody()->getBeginLoc() : written.getLocation());
  if (file.isInvalid() || file != brace_file) return {};

  Hints found;
  const char* text = sources.getBufferData(file).data();
  for (const llvm::StringRef comment : comments_at_head(parsed.tokens_in(file), text + first, text + brace)) {
    for (const llvm::StringRef line : marked_lines_of(comment)) {
      const llvm::StringRef settings = line.drop_front(kCommentMarker.size());
      if (is_expectation(settings)) continue;
      Failure place = failure_at(parsed.ast(), sources.getComposedLoc(file, line.begin() - text), "");
      try {
        found.hints.push_back(parse_launch_hint(settings, place.location));
      } catch (const InputError& error) {
        place.message = error.what();
        found.errors.push_back(place);
      }
    }
  }
  return found;
}

}  // namespace

Hints written_hints(const clang::FunctionDecl& function, const ParsedFile& parsed,
                    std::span<const LaunchHint> configured) {
  const clang::FunctionDecl* pattern = function.getTemplateInstantiationPattern();
  Hints found = hints_in_comments(pattern != nullptr ? *pattern : function, parsed);
  if (found.hints.empty())
    llvm::copy_if(configured, std::back_inserter(found.hints),
                  [&](const LaunchHint& hint) { return matches_name(function, hint.kernel); });
  return found;
}

Hints hints_for(const clang::FunctionDecl& function, const ParsedFile& parsed, std::span<const LaunchHint> configured) {
  Hints found = written_hints(function, parsed, configured);
  std::erase_if(found.hints, [&](const LaunchHint& hint) {
    return !hint.template_arguments.empty() && parsed.instance(instance_named_by(hint, function)) != &function;
  });
  return found;
}

std::string instance_named_by(const LaunchHint& hint, const clang::FunctionDecl& function) {
  clang::PrintingPolicy policy = function.getASTContext().getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  std::string name;
  llvm::raw_string_ostream stream(name);
  function.printQualifiedName(stream, policy);
  return name + hint.template_arguments;
}

}  // namespace lds
