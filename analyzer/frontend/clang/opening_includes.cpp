#include "analyzer/frontend/clang/opening_includes.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

#include "analyzer/project/source_tokens.h"

namespace lds {
namespace {

using Tokens = llvm::ArrayRef<SourceToken>;

bool is_directive(Tokens line, llvm::StringRef keyword) {
  return line.size() > 2 && line[0].text == "#" && line[1].text == keyword;
}

/// An #include of a macro does not count. It is a branch to UserText, as another build may read another header.
bool names_header(Tokens line) {
  if (!is_directive(line, "include")) return false;
  return line.size() == 3 ? line[2].text.starts_with('"') : line[2].text == "<" && line.back().text == ">";
}

}  // namespace

OpeningIncludes::OpeningIncludes(llvm::StringRef source) {
  std::vector<SourceToken> tokens;
  bool starts_line = false;
  for (const SourceToken& token : tokens_of(source)) {
    starts_line |= token.starts_line;
    if (!token.is_comment) tokens.push_back({.text = token.text, .starts_line = std::exchange(starts_line, false)});
  }
  for (Tokens rest = tokens; !rest.empty();) {
    const Tokens line =
        rest.take_front(1 + rest.drop_front().take_until(std::mem_fn(&SourceToken::starts_line)).size());
    rest = rest.drop_front(line.size());
    if (is_directive(line, "pragma") && line[2].text == "once") continue;
    if (!names_header(line)) break;
    const char* start = line.front().text.begin();
    lines_.push_back({static_cast<unsigned>(text_.size()), static_cast<unsigned>(start - source.begin())});
    text_.append(start, line.back().text.end()).push_back('\n');
    end_ = line.back().text.end() - source.begin();
  }
}

unsigned OpeningIncludes::offset_in_source(unsigned offset) const {
  const Line& line = *std::prev(llvm::partition_point(lines_, [&](const Line& l) { return l.in_text <= offset; }));
  return line.in_source + (offset - line.in_text);
}

}  // namespace lds
