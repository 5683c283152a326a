#include "analyzer/policy/directives.h"

#include <fnmatch.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <span>

#include "analyzer/project/launch_hint.h"
#include "analyzer/project/source_tokens.h"

namespace lds {
namespace {

using llvm::StringRef;

constexpr llvm::StringLiteral kNolint = "NOLINT";

bool is_in_word(char c) { return llvm::isAlnum(c) || c == '_'; }

bool ends_statement(const SourceToken& token) { return llvm::is_contained({";", "{", "}"}, token.text); }

class Reader {
 public:
  explicit Reader(const SourceFile& file) : file_(file), text_(file.text) {
    for (std::size_t at = 0; at < text_.size(); ++at) {
      if (text_[at] == '\n' || (text_[at] == '\r' && !text_.substr(at + 1).starts_with('\n')))
        line_starts_.push_back(at + 1);
    }
  }

  Directives read() {
    const std::vector<SourceToken> tokens = tokens_of(file_.text);
    for (std::span<const SourceToken> rest = tokens; !rest.empty(); rest = rest.subspan(1)) {
      const StringRef text = rest[0].text;
      if (text == "#") follow_conditions(rest.subspan(1));
      if (!rest[0].is_comment) {
        follow_statements(rest[0]);
        continue;
      }
      for (std::size_t at = text.find(kNolint); at != StringRef::npos; at = text.find(kNolint, at + 1)) {
        if (!is_in_word(text[at - 1])) read_suppression(text.substr(at));
      }
      if (const std::size_t at = text.find(kCommentMarker); at != StringRef::npos)
        read_expectation(text.substr(at), rest);
    }
    for (const Suppression& open : open_) {
      if (llvm::any_of(open.patterns, [](const std::string& name) { return code_named(name).has_value(); }))
        found_.errors.push_back({open.location, "this NOLINTBEGIN has no NOLINTEND with the same codes", open.excerpt});
    }
    return found_;
  }

 private:
  unsigned line_of(StringRef part) const {
    return std::ranges::upper_bound(line_starts_, static_cast<std::size_t>(part.begin() - text_.begin())) -
           line_starts_.begin();
  }

  Directive directive_at(StringRef written) const {
    const unsigned line = line_of(written);
    const StringRef whole =
        text_.substr(line_starts_[line - 1]).take_until([](char c) { return c == '\n' || c == '\r'; });
    const auto begin = static_cast<unsigned>(written.begin() - whole.begin());
    const auto end = static_cast<unsigned>(std::min(begin + written.size(), whole.size()));
    return {
        {file_.path, line, begin + 1}, {whole.str(), begin, end}, line, line, llvm::is_contained(conditions_, true)};
  }

  void follow_statements(const SourceToken& token) {
    const unsigned line = line_of(token.text);
    if (token.text == "#") directive_line_ = line;
    if (line == directive_line_) return;
    if (is_between_statements_) statement_line_ = line;
    is_between_statements_ = ends_statement(token);
  }

  void follow_conditions(std::span<const SourceToken> words) {
    if (words.empty()) return;
    if (words[0].text == "endif" && !conditions_.empty()) conditions_.pop_back();
    if (!words[0].text.starts_with("if")) return;
    const bool is_guard = words.size() > 5 && words[0].text == "ifndef" && words[3].text == "define" &&
                          words[4].text == words[1].text && words[5].starts_line;
    conditions_.push_back(!is_guard);
  }

  void read_suppression(StringRef text) {
    const StringRef word = text.take_while(is_in_word);
    const StringRef form = word.drop_front(kNolint.size());
    if (!llvm::is_contained({"", "NEXTLINE", "BEGIN", "END"}, form)) return;
    const StringRef rest = text.drop_front(word.size());
    const StringRef list = rest.starts_with('(') ? rest.take_front(std::min(rest.find(')'), rest.size() - 1) + 1) : "";
    Suppression suppression{directive_at(text.take_front(word.size() + list.size()))};
    for (const StringRef name : llvm::split(list.empty() ? "*" : list.trim("()"), ','))
      suppression.patterns.push_back(name.trim().str());
    if (form == "NEXTLINE") suppression.first_line = ++suppression.last_line;
    if (form != "END") {
      (form == "BEGIN" ? open_ : found_.suppressions).push_back(suppression);
      return;
    }
    const auto begun = std::ranges::find(open_.rbegin(), open_.rend(), suppression.patterns, &Suppression::patterns);
    if (begun == open_.rend()) return;
    begun->last_line = suppression.last_line;
    found_.suppressions.push_back(*begun);
    open_.erase(std::prev(begun.base()));
  }

  /// `tokens` start with the comment.
  void read_expectation(StringRef text, std::span<const SourceToken> tokens) {
    text = text.take_until([](char c) { return c == '\n' || c == '\r'; }).split("*/").first.split("//").first.rtrim();
    if (!is_expectation(text.drop_front(kCommentMarker.size()))) return;
    Expectation expectation{directive_at(text)};
    StringRef rest = text.drop_front(kCommentMarker.size());
    const auto take = [&](StringRef word) { return (rest = rest.ltrim()).consume_front(word); };
    const bool is_read = take("expect") && take("ways") && take("<=") &&
                         !(rest = rest.ltrim()).consumeInteger(10, expectation.most_ways);
    if (!is_read || expectation.most_ways == 0 || (!rest.empty() && !llvm::isSpace(rest.front()))) {
      found_.errors.push_back(
          {expectation.location, "expected `lds-lint: expect ways<=N`, with N at least 1", expectation.excerpt});
      return;
    }
    const auto code = std::ranges::find(tokens, false, &SourceToken::is_comment);
    if (!tokens[0].starts_line) expectation.first_line = std::min(statement_line_, expectation.last_line);
    if (tokens[0].starts_line && code != tokens.end())
      expectation.first_line = expectation.last_line = line_of(code->text);
    const auto end = std::ranges::find_if(tokens, ends_statement);
    if (end != tokens.end() && (tokens[0].starts_line || !is_between_statements_))
      expectation.last_line = line_of(end->text);
    found_.expectations.push_back(expectation);
  }

  const SourceFile& file_;
  StringRef text_;
  std::vector<std::size_t> line_starts_ = {0};
  std::vector<bool> conditions_;  ///< Those that are open. False for an include guard.
  unsigned directive_line_ = 0;
  unsigned statement_line_ = 1;  ///< Where the latest one starts.
  bool is_between_statements_ = true;
  std::vector<Suppression> open_;
  Directives found_;
};

}  // namespace

bool Suppression::names(FindingCode code) const {
  const std::string name(name_of(code));
  return llvm::any_of(patterns,
                      [&](const std::string& pattern) { return fnmatch(pattern.c_str(), name.c_str(), 0) == 0; });
}

Directives read_directives(const SourceFile& file) {
  const StringRef text = file.text;
  return text.contains(kNolint) || text.contains(kCommentMarker) ? Reader(file).read() : Directives();
}

}  // namespace lds
