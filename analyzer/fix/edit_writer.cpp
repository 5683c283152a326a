#include "analyzer/fix/edit_writer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "analyzer/fix/tile_edits.h"
#include "analyzer/project/source_file.h"
#include "analyzer/project/source_tokens.h"
#include "support/text.h"

namespace lds {
namespace {

using enum Refusal::Kind;

/// With more subscripts than this, a helper spares writing the same arithmetic in each.
constexpr std::size_t kMostMappedInPlace = 4;

/// The years of the first C++ standards that have these. The accessor is a lambda that returns `auto&`.
constexpr unsigned kStandardOfAssertion = 2011;
constexpr unsigned kStandardOfAccessor = 2014;

constexpr llvm::StringLiteral kStartOfComment = "// To avoid bank conflicts, ";
/// Earlier releases wrote this one.
constexpr llvm::StringLiteral kStartOfOldComment = "// The indices of '";

/// Whether an index is one operand, or the sum of two names or numbers, such as `threadIdx.y + i`.
bool is_short(const Subscript& subscript, const Index& index) {
  static const llvm::Regex kShortSum(R"(^[A-Za-z0-9_.]+ *\+ *[A-Za-z0-9_.]+$)");
  return index.precedence == Precedence::operand ||
         kShortSum.match(llvm::StringRef(subscript.span.text).slice(index.begin, index.end));
}

/// How many declarations in shared memory have this name.
std::size_t count_shared_arrays(llvm::StringRef text, llvm::StringRef name) {
  std::size_t count = 0;
  bool is_shared = false;
  for (const SourceToken& token : tokens_of(text)) {
    is_shared = token.text == "__shared__" || (is_shared && token.text != ";");
    if (is_shared && token.text == name) ++count;
  }
  return count;
}

class Writer {
 public:
  Writer(const ArrayRewrite& rewrite, const EditableText& file)
      : source_(rewrite.source),
        shape_(rewrite.shape),
        layout_(rewrite.layout),
        padding_(rewrite.padding),
        kernel_(rewrite.kernel),
        file_(file),
        edit_(file),
        new_extent_(changed_extent()) {}

  WrittenEdit write() {
    if (!new_extent_.empty()) edit_.replace(source_.extent.span, new_extent_);
    if (padding_ != nullptr && padding_->value != 0) set_knob(*padding_, "0", edit_);
    edit_.show(new_extent_);
    if (layout_.changes_indices()) write_indices();
    return edit_.finish();
  }

 private:
  std::string unpadded_extent() const {
    const Extent& extent = source_.extent;
    return extent.first_addend_end != 0 ? extent.span.text.substr(0, extent.first_addend_end)
                                        : fmt::to_string(shape_.row() - shape_.padding);
  }

  std::string changed_extent() const {
    const Extent& extent = source_.extent;
    if (padding_ != nullptr) return "";
    if (layout_.drops_padding) return unpadded_extent();
    if (layout_.run != 0) return extent_with_gaps(extent, shape_.row(), layout_, file_);
    return layout_.pad != 0 ? plus(file_, extent.span.text, extent.precedence, layout_.pad, /*folds=*/false) : "";
  }

  std::string suffix(const std::string& row, const std::string& column) const {
    return file_.spelt(index_suffix(layout_, "$r", "$c", source_.has_literal_extents ? &shape_ : nullptr), row, column);
  }

  /// A swizzle would run past a shorter or an odd row, so where the length may change, the compiler is made to check
  /// it. No index reaches a padding that a knob may add later.
  void assert_length() {
    const bool is_unpadded = layout_.drops_padding || padding_ != nullptr;
    const std::string length = is_unpadded ? unpadded_extent() : source_.extent.span.text;
    if (layout_.terms.empty() || source_.extent.is_literal || llvm::all_of(length, llvm::isDigit)) return;
    if (!source_.statement) edit_.refuse({size_test_needed});
    if (source_.standard < kStandardOfAssertion) edit_.refuse({old_standard});
    const bool is_name = llvm::all_of(length, [](char c) { return llvm::isAlnum(c) || c == '_'; });
    const bool is_operand = is_unpadded ? is_name : source_.extent.precedence == Precedence::operand;
    lines_.push_back(fmt::format("static_assert({} % {} == 0, \"the swizzle of {} needs this\");",
                                 enclosed(length, !is_operand), layout_.swizzle_span(), source_.name));
  }

  /// Whether the indices that the layout reads may be written twice, and with `only_short`, whether that reads well.
  bool can_repeat(const Subscript& subscript, bool only_short) const {
    const auto fits = [&](const Index& index) {
      return index.is_repeatable && (!only_short || is_short(subscript, index));
    };
    const bool repeats_row = llvm::any_of(layout_.terms, std::mem_fn(&XorTerm::of_row));
    const bool repeats_column = layout_.run != 0 || !llvm::all_of(layout_.terms, std::mem_fn(&XorTerm::of_row));
    const Index& column = subscript.indices.back();
    return column.is_pure && (!repeats_column || fits(column)) && (!repeats_row || fits(subscript.indices.end()[-2]));
  }

  void write_indices() {
    const std::size_t start = source_.statement ? edit_.offset_of(*source_.statement) : 0;
    const std::size_t end = source_.statement ? start + source_.statement->text.size() : 0;
    const llvm::StringRef next_line = source_.statement ? file_.text().substr(end).split('\n').second.ltrim() : "";
    if ((next_line.starts_with(kStartOfComment) || next_line.starts_with(kStartOfOldComment)) &&
        mentions(next_line.split('\n').first, source_.name))
      edit_.refuse({already_mapped});
    if (shape_.is_flat()) {
      write_flat();
    } else {
      write_rows();
    }
    if (source_.statement) edit_.add(file_.lines_below(start, end, lines_));
  }

  void write_flat() {
    FlatIndices tile{.name = source_.name, .first_function = source_.first_function, .kernel = kernel_};
    for (const auto& [span, indices] : llvm::make_second_range(source_.subscripts)) {
      const std::string before = span.text.substr(0, indices.front().begin);
      if (before.find_first_of("\r\n") != std::string::npos)
        edit_.refuse({.kind = unusual_subscript, .line = span.start.first});
      tile.indices.push_back({{span.start.first, span.start.second + before.size()},
                              span.text.substr(before.size(), indices.front().end - before.size())});
    }
    map_indices(tile, layout_, file_, edit_);
    assert_length();
  }

  void write_rows() {
    const auto all = llvm::make_second_range(source_.subscripts);
    const auto can_repeat_all = [&](bool only_short) {
      return llvm::all_of(all, [&](const Subscript& subscript) { return can_repeat(subscript, only_short); });
    };
    // A call's arguments are evaluated in no fixed order.
    const bool can_call = source_.standard >= kStandardOfAccessor && source_.statement &&
                          llvm::all_of(all, [](const Subscript& subscript) {
                            return llvm::all_of(subscript.indices, std::mem_fn(&Index::is_pure));
                          });
    lines_.push_back(fmt::format("{0}{1}[row][col] is stored at [row][col{2}].", kStartOfComment.str(), source_.name,
                                 suffix("row", "col")));
    assert_length();
    if (can_call && (layout_.terms.size() > 1 || source_.subscripts.size() > kMostMappedInPlace ||
                     !can_repeat_all(/*only_short=*/true))) {
      write_accessor();
    } else if (can_repeat_all(/*only_short=*/false)) {
      write_in_place();
    } else {
      edit_.refuse({source_.standard < kStandardOfAccessor ? old_standard : index_has_side_effects});
    }
  }

  void write_in_place() {
    for (const auto& [span, indices] : llvm::make_second_range(source_.subscripts)) {
      const auto operand = [&](const Index& index) {
        return enclosed(span.text.substr(index.begin, index.end - index.begin),
                        index.precedence != Precedence::operand);
      };
      const std::size_t start = edit_.offset_of(span);
      const Index& column = indices.back();
      const bool reads_row = llvm::any_of(layout_.terms, std::mem_fn(&XorTerm::of_row));
      if (operand(reads_row && layout_.terms.size() == 1 ? indices.end()[-2] : column) == "0" &&
          (!reads_row || layout_.terms.size() == 1))
        continue;
      const bool encloses = column.precedence > (layout_.run != 0 ? Precedence::sum : Precedence::operand);
      if (encloses) edit_.add({start + column.begin, 0, "("});
      edit_.add({start + column.end, 0, (encloses ? ")" : "") + suffix(operand(indices.end()[-2]), operand(column))});
    }
  }

  void write_accessor() {
    std::vector<std::string> indices = {"row", "col"};
    while (indices.size() < shape_.extents.size())
      indices.insert(indices.begin(), shape_.extents.size() == 3
                                          ? "plane"
                                          : fmt::format("i{}", shape_.extents.size() - indices.size() - 1));
    std::ranges::replace(indices, source_.name, source_.name + "_");
    const std::string name = file_.new_name(source_.name, "at");
    const std::string parameters = fmt::format("int {}", fmt::join(indices, ", int "));
    indices.back() += suffix(indices.end()[-2], indices.back());
    lines_.push_back(fmt::format("auto {} = [&]({}) -> auto& {{ return {}[{}]; }};", name, parameters, source_.name,
                                 fmt::join(indices, "][")));

    for (const Subscript& subscript : llvm::make_second_range(source_.subscripts)) {
      const std::size_t start = edit_.offset_of(subscript.span);
      std::size_t from = 0;
      for (const Index& index : subscript.indices) {
        edit_.add({start + from, index.begin - from, from == 0 ? name + "(" : ", "});
        from = index.end;
      }
      edit_.add({start + from, subscript.span.text.size() - from, ")"});
    }
  }

  const ArraySource& source_;
  const ArrayShape& shape_;
  const Layout& layout_;
  const Knob* padding_;
  const std::string& kernel_;
  const EditableText& file_;
  EditBuilder edit_;
  std::string new_extent_;          ///< Empty if it stays.
  std::vector<std::string> lines_;  ///< That go below the declaration.
};

}  // namespace

WrittenEdit write_edit(const ArrayRewrite& rewrite, const EditableText& text) { return Writer(rewrite, text).write(); }

void map_indices(const FlatIndices& tile, const Layout& layout, const EditableText& text, EditBuilder& edit) {
  static const llvm::Regex kMapped("^[A-Za-z0-9_]+(_index|Index)[0-9]*\\(");
  if (!tile.first_function) {
    edit.refuse({several_files});
    return;
  }
  const bool has_namesake = count_shared_arrays(text.text(), tile.name) > 1;
  const std::string name = text.new_name(has_namesake ? text.new_name(tile.kernel, tile.name) : tile.name, "index");
  const std::string subject =
      (tile.subject.empty() ? "'" + tile.name + "'" : tile.subject) + (has_namesake ? " in " + tile.kernel : "");
  for (const SourceSpan& index : tile.indices) {
    if (kMapped.match(index.text) && text.text().contains(kStartOfComment)) edit.refuse({already_mapped});
    if (index.text != "0") edit.enclose(index, name + "(", ")");
  }
  const std::string what =
      layout.run != 0 ? fmt::format("leaves {} free after every {}", counted(layout.pad, "element"), layout.run)
                      : fmt::format("is swizzled within each run of {} elements", layout.swizzle_span());
  edit.add(text.lines_above(edit.offset_of(*tile.first_function),
                            {fmt::format("{}{} {}.", kStartOfComment.str(), subject, what),
                             fmt::format("static __device__ {} int {}(int i) {{ return i{}; }}",
                                         mentions(text.text(), "__forceinline__") ? "__forceinline__" : "inline", name,
                                         text.spelt(index_suffix(layout, "", "i"))),
                             ""}));
}

std::string extent_with_gaps(const Extent& extent, std::int64_t elements, const Layout& layout,
                             const EditableText& text) {
  const std::string sum = enclosed(extent.span.text, extent.precedence == Precedence::looser);
  if (extent.is_literal) return sum + text.spelt(fmt::format(" + {}", elements / layout.run * layout.pad));
  return sum + text.spelt(
                   fmt::format(" + $c / {}{}", layout.run, layout.pad == 1 ? "" : fmt::format(" * {}", layout.pad)), "",
                   enclosed(extent.span.text, extent.span.text.find_first_of("+-") != std::string::npos ||
                                                  extent.precedence == Precedence::looser));
}

}  // namespace lds
