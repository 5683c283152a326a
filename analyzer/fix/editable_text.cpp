#include "analyzer/fix/editable_text.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "analyzer/core/line_starts.h"
#include "analyzer/project/source_file.h"

namespace lds {
namespace {

/// Whether the file mostly writes `a+b*c`, and not `a + b * c`.
bool is_tightly_spaced(llvm::StringRef text) {
  const auto is_operand = [](char c) { return llvm::isAlnum(c) || llvm::StringRef("_()]").contains(c); };
  std::ptrdiff_t balance = 0;
  for (std::size_t at = text.find_first_of("+*", 2); at < text.size() - 2; at = text.find_first_of("+*", at + 1)) {
    if (is_operand(text[at - 1]) && is_operand(text[at + 1]) && text[at + 1] != ')') ++balance;
    if (text[at - 1] == ' ' && text[at + 1] == ' ' && is_operand(text[at - 2]) && is_operand(text[at + 2])) --balance;
  }
  return balance > 0;
}

bool is_in_name(char c) { return llvm::isAlnum(c) || c == '_'; }

/// Whether the file's own names are mostly like `rowCount`, and not like `row_count`.
bool has_camel_case(llvm::StringRef text) {
  constexpr std::array<llvm::StringLiteral, 6> kOfVendors = {"threadIdx", "blockIdx", "blockDim",
                                                             "gridDim",   "cuda",     "hip"};
  std::ptrdiff_t balance = 0;
  while (!(text = text.drop_until(is_in_name)).empty()) {
    const llvm::StringRef name = text.take_while(is_in_name);
    text = text.drop_front(name.size());
    if (!llvm::isLower(name.front()) || name.ends_with("_t") || name.ends_with("_cast") ||
        llvm::any_of(kOfVendors, [&](llvm::StringRef start) { return name.starts_with(start); }))
      continue;
    balance += name.contains('_') ? -1 : static_cast<int>(llvm::any_of(name, llvm::isUpper));
  }
  return balance > 0;
}

std::string capitalised(llvm::StringRef word) { return word.take_front().upper() + word.drop_front().str(); }

bool is_blank(char c) { return c == ' ' || c == '\t'; }

}  // namespace

EditableText::EditableText(std::string_view whole)
    : text_(whole), is_tight_(is_tightly_spaced(whole)), is_camel_case_(has_camel_case(whole)) {
  line_starts_ = line_starts_of(whole);
}

std::optional<std::size_t> EditableText::offset_of(const SourceSpan& span) const {
  const auto [line, column] = span.start;
  if (line == 0 || line > line_starts_.size()) return std::nullopt;
  const std::size_t offset = line_starts_[line - 1] + column - 1;
  return text_.substr(offset).starts_with(span.text) ? std::optional(offset) : std::nullopt;
}

std::string EditableText::spelt(llvm::StringRef pattern, const std::string& row, const std::string& column) const {
  std::string text;
  for (; !pattern.empty(); pattern = pattern.drop_front()) {
    if (pattern.front() == '$') {
      pattern = pattern.drop_front();
      text += pattern.front() == 'r' ? row : column;
    } else if (pattern.front() != ' ' || !is_tight_) {
      text += pattern.front();
    }
  }
  return text;
}

std::string EditableText::unused(const std::string& name) const {
  std::string candidate = name;
  for (int number = 2; mentions(text_, candidate); ++number) candidate = fmt::format("{}{}", name, number);
  return candidate;
}

std::string EditableText::new_name(llvm::StringRef subject, llvm::StringRef word) const {
  subject = subject.trim('_');
  return unused(subject.str() + (is_camel_case_ && !subject.contains('_') ? capitalised(word) : "_" + word.str()));
}

std::string EditableText::new_constant_name(llvm::StringRef subject, llvm::StringRef word,
                                            llvm::StringRef neighbour) const {
  subject = subject.trim('_');
  if (llvm::any_of(neighbour, llvm::isUpper) && llvm::none_of(neighbour, llvm::isLower))
    return unused(llvm::StringRef(llvm::convertToSnakeFromCamelCase(subject)).upper() + "_" + word.upper());
  if (llvm::Regex("constexpr [a-z_0-9]+ k[A-Z]").match(text_))
    return unused("k" + llvm::convertToCamelFromSnakeCase(subject, /*capitalizeFirst=*/true) + capitalised(word));
  return new_name(subject, word);
}

std::size_t EditableText::line_start_of(std::size_t offset) const {
  return *std::prev(llvm::upper_bound(line_starts_, offset));
}

llvm::StringRef EditableText::indent_at(std::size_t offset) const {
  return text_.substr(line_start_of(offset)).take_while(is_blank);
}

llvm::StringRef EditableText::line_break_after(std::size_t offset) const {
  const llvm::StringRef rest = text_.substr(std::min(text_.find_first_of("\r\n", offset), text_.find_last_of("\r\n")));
  if (rest.empty()) return "\n";
  return rest.take_front(rest.starts_with("\r\n") ? 2 : 1);
}

TextEdit EditableText::lines_above(std::size_t offset, const std::vector<std::string>& lines) const {
  const llvm::StringRef indent = indent_at(offset);
  const std::string line_break = line_break_after(offset).str();
  std::size_t start = line_start_of(offset);
  std::string text;
  if (start + indent.size() != offset) {
    for (const std::string& line : lines) text += (line_break + indent + line).str();
    return {offset, 0, text + line_break + indent.str()};
  }
  while (start != 0) {
    const llvm::StringRef above = text_.slice(line_start_of(start - 1), start).trim();
    const std::size_t opening = above.ends_with("*/") ? text_.take_front(start).rfind("/*") : llvm::StringRef::npos;
    if (opening != llvm::StringRef::npos && line_start_of(opening) + indent_at(opening).size() == opening) {
      start = line_start_of(opening);
    } else if (above.starts_with("//") || above.starts_with("#pragma unroll")) {
      start = line_start_of(start - 1);
    } else {
      break;
    }
  }
  // The comment at the top of a file is about all of it.
  if (start == 0) start = line_start_of(offset);
  for (const std::string& line : lines) text.append(line.empty() ? "" : indent.str()).append(line).append(line_break);
  return {start, 0, text};
}

TextEdit EditableText::lines_below(std::size_t offset, std::size_t end, const std::vector<std::string>& lines) const {
  const std::size_t line_end = std::min(text_.find_first_of("\r\n", end), text_.size());
  const llvm::StringRef rest = text_.substr(end, line_end - end).trim();
  const bool is_crowded =
      (!rest.empty() && !rest.starts_with("//")) || rest.ends_with('\\') || line_end == text_.size();
  std::string text;
  for (const std::string& line : lines) {
    if (!is_crowded) text += (line_break_after(end) + indent_at(offset) + line).str();
    if (is_crowded && !line.starts_with("//")) text += " " + line;
  }
  return {is_crowded ? end : line_end, 0, text};
}

std::size_t EditBuilder::offset_of(const SourceSpan& span) {
  const std::optional<std::size_t> offset = file_.offset_of(span);
  if (!offset) refuse({.kind = Refusal::Kind::text_changed, .line = span.start.first});
  return offset.value_or(0);
}

void EditBuilder::enclose(const SourceSpan& span, std::string before, std::string after) {
  add({offset_of(span), 0, std::move(before)});
  add({offset_of(span) + span.text.size(), 0, std::move(after)});
}

WrittenEdit EditBuilder::finish() {
  std::vector<TextEdit>& edits = result_.edits;
  std::erase_if(edits, [](const TextEdit& edit) { return edit.length == 0 && edit.replacement.empty(); });
  llvm::sort(edits);
  edits.erase(llvm::unique(edits), edits.end());
  if (std::ranges::adjacent_find(
          edits, [](const TextEdit& a, const TextEdit& b) { return a.offset + a.length > b.offset; }) != edits.end())
    refuse({Refusal::Kind::not_writable});
  return result_.refusal ? WrittenEdit{.refusal = result_.refusal} : result_;
}

std::string enclosed(const std::string& text, bool needs_brackets) { return needs_brackets ? "(" + text + ")" : text; }

std::string plus(const EditableText& file, const std::string& text, Precedence precedence, std::int64_t amount,
                 bool folds) {
  static const llvm::Regex kLastNumber("^(.*[^+ ] *\\+ *)?(0|[1-9][0-9]{0,8})([uUlL]*)$");
  llvm::SmallVector<llvm::StringRef, 4> parts;
  if (precedence != Precedence::looser && kLastNumber.match(text, &parts) && (folds || !parts[1].empty())) {
    const std::int64_t sum = std::stoll(parts[2].str()) + amount;
    if (sum == 0 && !parts[1].empty()) return parts[1].rtrim("+ ").str();
    if (sum >= 0) return fmt::format("{}{}{}", parts[1].str(), sum, parts[3].str());
  }
  return enclosed(text, precedence == Precedence::looser) +
         file.spelt(fmt::format(" {} {}", amount < 0 ? '-' : '+', std::abs(amount)));
}

}  // namespace lds
