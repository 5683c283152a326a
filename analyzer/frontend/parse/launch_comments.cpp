#include "analyzer/frontend/parse/launch_comments.h"

#include <clang/AST/DeclTemplate.h>

#include "analyzer/frontend/clang/source_locations.h"
#include "analyzer/project/launch_hint.h"
#include "support/input_error.h"

namespace lds {
namespace {

constexpr llvm::StringLiteral kMarker = "lds-lint:";

bool is_comment_or_blank(llvm::StringRef line) {
  line = line.trim();
  return line.empty() || line.starts_with("//") || line.starts_with("/*") || line.starts_with("* ") || line == "*" ||
         line.starts_with("*/");
}

std::size_t start_of_line(llvm::StringRef text, std::size_t offset) { return text.rfind('\n', offset) + 1; }
std::size_t end_of_line(llvm::StringRef text, std::size_t offset) {
  return std::min(text.find('\n', offset), text.size());
}

/// The lines of a function's head, with the comments just above it and just inside its body.
std::pair<std::size_t, std::size_t> head_of(llvm::StringRef text, std::size_t first, std::size_t brace) {
  std::size_t begin = start_of_line(text, first);
  while (begin > 0 && is_comment_or_blank(text.slice(start_of_line(text, begin - 1), begin)))
    begin = start_of_line(text, begin - 1);
  std::size_t end = end_of_line(text, brace);
  const bool ends_on_that_line = text.slice(brace, end).contains('}');
  while (!ends_on_that_line && end < text.size() && is_comment_or_blank(text.slice(end, end_of_line(text, end + 1))))
    end = end_of_line(text, end + 1);
  return {begin, end};
}

}  // namespace

Hints written_hints(const clang::FunctionDecl& function, std::span<const LaunchHint> configured) {
  const clang::FunctionDecl* pattern = function.getTemplateInstantiationPattern();
  const clang::FunctionDecl& written = pattern != nullptr ? *pattern : function;
  const clang::ASTContext& ast = function.getASTContext();
  const clang::SourceManager& sources = ast.getSourceManager();
  const clang::FunctionTemplateDecl* generic = written.getDescribedFunctionTemplate();
  const auto [file, first] =
      sources.getDecomposedExpansionLoc(generic != nullptr ? generic->getBeginLoc() : written.getBeginLoc());
  const auto [brace_file, brace] = sources.getDecomposedExpansionLoc(
      written.getBody() != nullptr ? written.getBody()->getBeginLoc() : written.getLocation());

  Hints found;
  const llvm::StringRef whole = file.isValid() && file == brace_file ? sources.getBufferData(file) : "";
  const auto [begin, end] = whole.empty() ? std::pair<std::size_t, std::size_t>() : head_of(whole, first, brace);
  const llvm::StringRef text = whole.take_front(end);
  for (std::size_t at = text.find(kMarker, begin); at != llvm::StringRef::npos; at = text.find(kMarker, at + 1)) {
    const llvm::StringRef before = text.slice(start_of_line(text, at), at).rtrim(" \t!");
    const llvm::StringRef settings =
        text.slice(at + kMarker.size(), end_of_line(text, at)).split("*/").first.split("//").first;
    if ((!before.ends_with("//") && !before.ends_with("*")) || is_expectation(settings)) continue;
    Failure comment = failure_at(ast, sources.getComposedLoc(file, at), "");
    try {
      found.hints.push_back(parse_launch_hint(settings, comment.location));
    } catch (const InputError& error) {
      comment.message = error.what();
      found.errors.push_back(comment);
    }
  }
  if (found.hints.empty())
    llvm::copy_if(configured, std::back_inserter(found.hints),
                  [&](const LaunchHint& hint) { return matches_name(function, hint.kernel); });
  return found;
}

Hints hints_for(const clang::FunctionDecl& function, const ParsedFile& parsed, std::span<const LaunchHint> configured) {
  Hints found = written_hints(function, configured);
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
