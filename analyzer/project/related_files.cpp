#include "analyzer/project/related_files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <set>

#include "analyzer/project/project.h"

namespace lds {
namespace {

using llvm::StringRef;
using Names = std::set<std::string>;

std::string root_of(const std::string& file) { return Project::repository_of(file).value_or(folder_of(file)); }

bool is_in_word(char c) { return llvm::isAlnum(c) || c == '_'; }

/// Of each kernel with a body, the first name before a bracket that is no attribute's.
Names kernels_defined(StringRef text) {
  Names names;
  for (std::size_t at = text.find("__global__"); at != StringRef::npos; at = text.find("__global__", at + 1)) {
    const std::size_t end = text.find_first_of(";{", at);
    if (end == StringRef::npos || text[end] == ';') continue;
    for (StringRef before : llvm::split(text.slice(at, end), '(')) {
      before = before.rtrim();
      const auto letters = llvm::reverse(before);
      const StringRef name = before.take_back(llvm::find_if_not(letters, is_in_word) - letters.begin());
      if (name.empty() || name.starts_with("__")) continue;
      names.insert(name.str());
      break;
    }
  }
  return names;
}

/// Whether the name stands in a statement that launches something.
bool launches(StringRef text, const std::string& kernel) {
  return text.contains(kernel) && llvm::any_of(llvm::split(text, ';'), [&](StringRef statement) {
           const StringRef own = statement.substr(statement.find_last_of("{}") + 1);
           return (own.contains("<<<") || own.contains("LaunchKernel")) && mentions(own, kernel);
         });
}

struct Outline {
  explicit Outline(std::string source) : text(std::move(source)), kernels(kernels_defined(text)) {}

  bool launches_from(const Outline& other) const {
    return llvm::any_of(other.kernels,
                        [&](const std::string& name) { return !kernels.contains(name) && launches(text, name); });
  }

  std::string text;
  Names kernels;
};

}  // namespace

std::vector<std::string> includers_of(const std::string& header) {
  const Project project(root_of(header));
  std::vector<SourceFile> files;
  for (const std::string& file : files_below(root_of(header))) files.push_back({file, text_or_nothing(file)});
  const auto is_header_itself = [&](const SourceFile& other) { return real_path(other.path) == header; };
  std::vector<std::string> reached = {header};
  for (std::size_t next = 0; next < reached.size(); ++next) {
    for (const SourceFile& file : files) {
      if (StringRef(file.text).contains(llvm::sys::path::filename(reached[next])) &&
          !llvm::is_contained(reached, file.path) && llvm::any_of(included_files(file, &project, {}), is_header_itself))
        reached.push_back(file.path);
    }
  }
  llvm::erase_if(reached, [&](const std::string& file) { return file == header || is_header(file); });
  for (std::string& file : reached) file = real_path(file);
  return reached;
}

std::vector<std::string> affected_by(const std::string& file) {
  std::vector<std::string> affected = is_header(file) ? includers_of(file) : std::vector<std::string>();
  std::vector<Outline> changed = {Outline(text_or_nothing(file))};
  for (const std::string& includer : affected) changed.emplace_back(text_or_nothing(includer));
  llvm::erase_if(changed, [](const Outline& outline) { return !has_gpu_code(outline.text); });
  if (changed.empty()) return affected;
  for (const std::string& source : files_below(root_of(file))) {
    const Outline other(is_header(source) ? "" : text_or_nothing(source));
    if (llvm::any_of(changed, [&](const Outline& own) { return own.launches_from(other) || other.launches_from(own); }))
      affected.push_back(real_path(source));
  }
  return affected;
}

}  // namespace lds
