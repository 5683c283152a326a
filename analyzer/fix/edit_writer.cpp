#include "analyzer/fix/edit_writer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "analyzer/project/source_file.h"

namespace lds {
namespace {

using enum Refusal::Kind;

/// An index that is longer is not written twice, if a helper can spare that.
constexpr std::size_t kLongestRepeated = 28;

/// The years of the first C++ standards that have these. The accessor is a lambda that returns `auto&`.
constexpr unsigned kStandardOfConstexpr = 2011;
constexpr unsigned kStandardOfAccessor = 2014;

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

std::string enclosed(const std::string& text, bool needs_brackets) { return needs_brackets ? "(" + text + ")" : text; }

class Writer {
 public:
  Writer(const ArraySource& source, const ArrayShape& shape, const Layout& layout, const EditableText& file)
      : source_(source),
        shape_(shape),
        layout_(layout),
        text_(file.text),
        is_tight_(file.is_tight),
        line_starts_(file.line_starts) {}

  WrittenEdit write() {
    write_extent();
    if (layout_.changes_indices()) write_indices();
    return result_.refusal ? WrittenEdit{.refusal = result_.refusal} : result_;
  }

 private:
  std::size_t offset_of(const SourceSpan& span) {
    const auto [line, column] = span.start;
    const std::size_t offset = line <= line_starts_.size() ? line_starts_[line - 1] + column - 1 : text_.size();
    if (text_.substr(offset).starts_with(span.text)) return offset;
    result_.refusal = Refusal{.kind = text_changed, .line = line};
    return 0;
  }

  /// Our own operators, in the file's manner. `$r` and `$c` stand for the user's text.
  std::string spelt(llvm::StringRef pattern, const std::string& row = "", const std::string& column = "") const {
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

  std::string suffix(const std::string& row, const std::string& column, const std::string& mask = "") const {
    return spelt(index_suffix(layout_, "$r", "$c", mask), row, column);
  }

  std::string changed_extent() const {
    const Extent& extent = source_.extent;
    const std::string& old = extent.span.text;
    const std::string sum = enclosed(old, extent.precedence == Precedence::looser);
    std::string first_addend = old.substr(0, extent.first_addend_end);
    if (layout_.drops_padding && !first_addend.empty()) return first_addend;
    if (layout_.drops_padding) return fmt::to_string(shape_.row() - shape_.padding);
    if (layout_.run != 0 && extent.is_literal)
      return sum + spelt(fmt::format(" + {}", shape_.row() / layout_.run * layout_.pad));
    if (layout_.run != 0) {
      return sum +
             spelt(fmt::format(" + $c / {}{}", layout_.run, layout_.pad == 1 ? "" : fmt::format(" * {}", layout_.pad)),
                   "", enclosed(old, extent.precedence != Precedence::operand));
    }
    if (layout_.pad == 0) return "";
    const llvm::StringRef last_addend = llvm::StringRef(old).substr(first_addend.size()).ltrim("+ \t");
    if (std::int64_t pad = 0;
        !first_addend.empty() && !last_addend.starts_with('0') && !last_addend.getAsInteger(10, pad))
      return old.substr(0, old.size() - last_addend.size()) + fmt::to_string(pad + layout_.pad);
    return sum + spelt(fmt::format(" + {}", layout_.pad));
  }

  void write_extent() {
    const SourceSpan& old = source_.extent.span;
    result_.new_extent = changed_extent();
    if (!result_.new_extent.empty()) result_.edits.push_back({offset_of(old), old.text.size(), result_.new_extent});
  }

  /// A swizzle would leave a shorter or an odd row, so where the length may change, it is made to depend on that.
  std::string swizzle_condition() const {
    if (layout_.terms.empty() || source_.extent.is_literal) return "";
    const std::string& length = result_.new_extent.empty() ? source_.extent.span.text : result_.new_extent;
    if (llvm::all_of(length, llvm::isDigit)) return "";
    const bool is_name = llvm::all_of(length, [](char c) { return llvm::isAlnum(c) || c == '_'; });
    const bool is_operand = result_.new_extent.empty() ? source_.extent.precedence == Precedence::operand : is_name;
    return fmt::format("{} % {} == 0", enclosed(length, !is_operand), layout_.swizzle_span());
  }

  bool can_repeat(const Subscript& subscript, std::size_t longest) const {
    const auto fits = [&](const Index& index) { return index.is_repeatable && index.end - index.begin <= longest; };
    const bool repeats_row = llvm::any_of(layout_.terms, std::mem_fn(&XorTerm::of_row));
    const bool repeats_column = layout_.run != 0 || !llvm::all_of(layout_.terms, std::mem_fn(&XorTerm::of_row));
    const Index& column = subscript.indices.back();
    return column.is_pure && (!repeats_column || fits(column)) && (!repeats_row || fits(subscript.indices.end()[-2]));
  }

  void write_indices() {
    const auto all = llvm::make_second_range(source_.subscripts);
    const auto can_repeat_up_to = [&](std::size_t longest) {
      return llvm::all_of(all, [&](const Subscript& subscript) { return can_repeat(subscript, longest); });
    };
    const std::string condition = swizzle_condition();
    if (source_.statement && text_.substr(offset_of(*source_.statement) + source_.statement->text.size())
                                 .split('\n')
                                 .second.ltrim()
                                 .starts_with(comment())) {
      result_.refusal = Refusal{already_mapped};
      return;
    }
    if (!condition.empty() && !source_.statement) {
      result_.refusal = Refusal{size_test_needed};
      return;
    }
    // A call's arguments are evaluated in no fixed order.
    const bool can_call =
        source_.standard >= kStandardOfAccessor && source_.statement &&
        llvm::all_of(all, [](const Subscript& subscript) {
          return subscript.indices.size() == 1 || llvm::all_of(subscript.indices, std::mem_fn(&Index::is_pure));
        });
    if (can_call && (layout_.terms.size() > 1 || !can_repeat_up_to(kLongestRepeated))) {
      write_accessor(condition);
    } else if (can_repeat_up_to(std::string::npos) && (condition.empty() || layout_.terms.size() == 1)) {
      write_in_place(condition);
    } else {
      result_.refusal = Refusal{source_.standard < kStandardOfAccessor ? old_standard : index_has_side_effects};
    }
  }

  void write_in_place(const std::string& condition) {
    const std::string mask = condition.empty() ? "" : unused_name("_swizzle");
    add_helper(mask.empty() ? ""
                            : fmt::format("{} int {} = {} ? {} : 0;",
                                          source_.standard >= kStandardOfConstexpr ? "constexpr" : "const", mask,
                                          condition, layout_.terms[0].mask));
    for (const auto& [span, indices] : llvm::make_second_range(source_.subscripts)) {
      const auto operand = [&](const Index& index) {
        return enclosed(span.text.substr(index.begin, index.end - index.begin),
                        index.precedence != Precedence::operand);
      };
      const std::size_t start = offset_of(span);
      const Index& column = indices.back();
      if (operand(column) == "0" && llvm::none_of(layout_.terms, std::mem_fn(&XorTerm::of_row))) continue;
      const bool encloses = column.precedence > (layout_.run != 0 ? Precedence::sum : Precedence::operand);
      if (encloses) result_.edits.push_back({start + column.begin, 0, "("});
      result_.edits.push_back({start + column.end, 0,
                               (encloses ? ")" : "") + suffix(indices.size() > 1 ? operand(indices.end()[-2]) : "",
                                                              operand(column), mask)});
    }
  }

  void write_accessor(const std::string& condition) {
    std::vector<std::string> indices =
        shape_.is_flat() ? std::vector<std::string>{"i"} : std::vector<std::string>{"row", "col"};
    while (indices.size() < shape_.extents.size())
      indices.insert(indices.begin(), fmt::format("i{}", shape_.extents.size() - indices.size() - 1));
    for (std::string& index : indices) {
      while (mentions(condition, index) || index == source_.name) index += '_';
    }
    const std::string name = unused_name("_at");
    const std::string parameters = fmt::format("int {}", fmt::join(indices, ", int "));
    const std::string column = indices.back();
    indices.back() += suffix(shape_.is_flat() ? "" : indices.end()[-2], column);
    if (!condition.empty()) indices.back() = fmt::format("{} ? {} : {}", condition, indices.back(), column);
    add_helper(fmt::format("auto {} = [&]({}) -> auto& {{ return {}[{}]; }};", name, parameters, source_.name,
                           fmt::join(indices, "][")));

    for (const Subscript& subscript : llvm::make_second_range(source_.subscripts)) {
      const std::size_t start = offset_of(subscript.span);
      std::size_t from = 0;
      for (const Index& index : subscript.indices) {
        result_.edits.push_back({start + from, index.begin - from, from == 0 ? name + "(" : ", "});
        from = index.end;
      }
      result_.edits.push_back({start + from, subscript.span.text.size() - from, ")"});
    }
  }

  std::string unused_name(const std::string& ending) const {
    std::string name = source_.name + ending;
    for (int number = 2; mentions(text_, name); ++number) name = fmt::format("{}{}{}", source_.name, ending, number);
    return name;
  }

  std::string comment() const {
    return fmt::format("// The indices of '{}' are mapped to avoid bank conflicts. Map any new one alike.",
                       source_.name);
  }

  /// Below the declaration, with a word for whoever adds the next access.
  void add_helper(const std::string& helper) {
    if (!source_.statement) return;
    const std::size_t start = offset_of(*source_.statement);
    const std::size_t behind = start + source_.statement->text.size();
    const std::size_t line_end = std::min(text_.find_first_of("\r\n", behind), text_.size());
    const llvm::StringRef rest = text_.slice(behind, line_end).trim();
    if ((!rest.empty() && !rest.starts_with("//")) || rest.ends_with('\\') || line_end == text_.size()) {
      if (!helper.empty()) result_.edits.push_back({behind, 0, " " + helper});
      return;
    }
    const llvm::StringRef indent =
        text_.substr(line_starts_[source_.statement->start.first - 1]).take_while([](char c) {
          return c == ' ' || c == '\t';
        });
    const std::string new_line =
        (text_.substr(line_end, text_.substr(line_end).starts_with("\r\n") ? 2 : 1) + indent).str();
    result_.edits.push_back({line_end, 0, new_line + comment() + (helper.empty() ? "" : new_line + helper)});
  }

  const ArraySource& source_;
  const ArrayShape& shape_;
  const Layout& layout_;
  llvm::StringRef text_;
  bool is_tight_;
  const std::vector<std::size_t>& line_starts_;
  WrittenEdit result_;
};

}  // namespace

EditableText::EditableText(std::string_view whole) : text(whole), is_tight(is_tightly_spaced(whole)) {
  line_starts.push_back(0);
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool ends_line = text[at] == '\n' || (text[at] == '\r' && !text.substr(at).starts_with("\r\n"));
    if (ends_line) line_starts.push_back(at + 1);
  }
}

WrittenEdit write_edit(const ArraySource& source, const ArrayShape& shape, const Layout& layout,
                       const EditableText& text) {
  return Writer(source, shape, layout, text).write();
}

}  // namespace lds
