#include "analyzer/frontend/parse/parse_recipe.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include "analyzer/project/source_file.h"

namespace lds {
namespace {

/// Finds the bytes of a text in its repaired form. A repair moves no line, and within a line it leaves the start and
/// the end as they were.
class RepairedOffsets {
 public:
  RepairedOffsets(llvm::StringRef original, llvm::StringRef repaired) : original_(original), repaired_(repaired) {
    original.split(original_lines_, '\n');
    repaired.consume_front(kByteOrderMark);
    repaired.split(repaired_lines_, '\n');
  }

  /// None if it lies between the first and the last change of its line.
  std::optional<std::size_t> of(std::size_t offset) const {
    const char* at = original_.begin() + offset;
    const std::size_t index =
        llvm::partition_point(original_lines_, [&](llvm::StringRef line) { return line.end() < at; }) -
        original_lines_.begin();
    if (index >= std::min(original_lines_.size(), repaired_lines_.size())) return std::nullopt;
    const llvm::StringRef line = original_lines_[index];
    const llvm::StringRef twin = repaired_lines_[index];
    const llvm::StringRef head = line.take_front(at - line.begin());
    const llvm::StringRef tail = line.drop_front(head.size());
    if (twin.starts_with(head)) return twin.begin() + head.size() - repaired_.begin();
    if (twin.ends_with(tail)) return twin.end() - tail.size() - repaired_.begin();
    return std::nullopt;
  }

 private:
  llvm::StringRef original_;
  llvm::StringRef repaired_;
  llvm::SmallVector<llvm::StringRef, 0> original_lines_;
  llvm::SmallVector<llvm::StringRef, 0> repaired_lines_;
};

}  // namespace

std::optional<ParseRecipe> after_edits(ParseRecipe recipe, const std::string& path, std::string_view before,
                                       std::vector<TextEdit> edits) {
  auto& texts = recipe.patches.repaired_texts;
  const auto repaired = llvm::find_if(texts, [&](const auto& entry) { return real_path(entry.first) == path; });
  if (repaired == texts.end()) return recipe;
  std::string& text = repaired->second;
  const RepairedOffsets offsets(before, text);
  for (TextEdit& edit : edits) {
    const std::optional<std::size_t> offset = offsets.of(edit.offset);
    if (!offset || text.compare(*offset, edit.length, before.substr(edit.offset, edit.length)) != 0)
      return std::nullopt;
    edit.offset = *offset;
  }
  text = apply_edits(text, edits);
  return recipe;
}

}  // namespace lds
