#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

#include "analyzer/core/array_source.h"
#include "analyzer/core/text_edit.h"

namespace lds {

struct WrittenEdit {
  std::vector<TextEdit> edits;
  std::string replacement;         ///< Of the extent or the knob, to show beneath it.
  std::optional<Refusal> refusal;  ///< If set, why the edits cannot be used.
};

/// A file's text, with its manner of writing.
class EditableText {
 public:
  explicit EditableText(std::string_view whole);

  llvm::StringRef text() const { return text_; }

  /// None if the file does not have that text there.
  std::optional<std::size_t> offset_of(const SourceSpan& span) const;

  /// Our own operators, spaced as the file spaces its own. `$r` and `$c` stand for the user's text.
  std::string spelt(llvm::StringRef pattern, const std::string& row = "", const std::string& column = "") const;

  /// A name that the file does not have, such as `tile_index` or `tileIndex`.
  std::string new_name(llvm::StringRef subject, llvm::StringRef word) const;

  /// The same for a constant, which may also be `TILE_PITCH` or `kTilePitch`. It is to stand beside `neighbour`.
  std::string new_constant_name(llvm::StringRef subject, llvm::StringRef word, llvm::StringRef neighbour) const;

  /// Puts lines before a statement or a declaration, and before the comments that belong to that.
  TextEdit lines_above(std::size_t offset, const std::vector<std::string>& lines) const;

  /// Puts lines after a statement. If other code follows that on its line, the comments among them are left out.
  TextEdit lines_below(std::size_t offset, std::size_t end, const std::vector<std::string>& lines) const;

 private:
  std::size_t line_start_of(std::size_t offset) const;
  llvm::StringRef indent_at(std::size_t offset) const;
  llvm::StringRef line_break_after(std::size_t offset) const;
  std::string unused(const std::string& name) const;

  llvm::StringRef text_;
  bool is_tight_;
  bool is_camel_case_;
  std::vector<std::size_t> line_starts_;
};

/// Gathers the parts of one edit. A span that is not in the text spoils it.
class EditBuilder {
 public:
  explicit EditBuilder(const EditableText& file) : file_(file) {}

  std::size_t offset_of(const SourceSpan& span);
  void add(TextEdit edit) { result_.edits.push_back(std::move(edit)); }
  void replace(const SourceSpan& span, std::string text) { add({offset_of(span), span.text.size(), std::move(text)}); }
  void enclose(const SourceSpan& span, std::string before, std::string after);
  void show(std::string replacement) { result_.replacement = std::move(replacement); }

  /// Keeps the first reason that is given.
  void refuse(const Refusal& why) {
    if (!result_.refusal) result_.refusal = why;
  }

  WrittenEdit finish();

 private:
  const EditableText& file_;
  WrittenEdit result_;
};

std::string enclosed(const std::string& text, bool needs_brackets);

/// `text + amount`. If the text ends in such a number already, that number changes instead. A number by itself is
/// changed only with `folds`.
std::string plus(const EditableText& file, const std::string& text, Precedence precedence, std::int64_t amount,
                 bool folds);

}  // namespace lds
