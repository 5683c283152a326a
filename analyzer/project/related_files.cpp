#include "analyzer/project/related_files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <set>

#include "analyzer/project/launch_words.h"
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
           return has_launch_word(own) && mentions(own, kernel);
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

const std::vector<std::string>& IncludeSearch::includers_of(const std::string& file) {
  const auto [known, is_new] = includers_.try_emplace(file);
  if (!is_new) return known->second;
  const std::string root = root_of(file);
  const auto [tree, is_unread] = by_root_.try_emplace(root);
  // A C file has no kernel, but it may share a header's constants with one.
  for (const std::string& path :
       is_unread ? files_below(root, /*with_builds=*/false, nullptr, /*with_c=*/true) : std::vector<std::string>())
    tree->second.push_back({path, text_or_nothing(path)});

  const Project project(root);
  const auto is_file_itself = [&](const SourceFile& other) { return real_path(other.path) == file; };
  std::vector<std::string> reached = {file};
  for (std::size_t next = 0; next < reached.size(); ++next) {
    for (const SourceFile& other : tree->second) {
      if (StringRef(other.text).contains(llvm::sys::path::filename(reached[next])) &&
          !llvm::is_contained(reached, other.path) && llvm::any_of(included_files(other, &project, {}), is_file_itself))
        reached.push_back(other.path);
    }
  }
  llvm::transform(llvm::drop_begin(reached), std::back_inserter(known->second), real_path);
  llvm::erase(known->second, file);
  return known->second;
}

std::vector<std::string> sources_including(const std::string& file) {
  std::vector<std::string> sources = IncludeSearch().includers_of(file);
  llvm::erase_if(sources, [](const std::string& path) { return is_header(path) || path.ends_with(".c"); });
  return sources;
}

std::vector<std::string> affected_by(const std::string& file) {
  std::vector<std::string> affected = sources_including(file);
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
