#include "analyzer/project/project.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <set>

#include <unistd.h>
#include "analyzer/project/compiled_file.h"
#include "analyzer/project/include_path.h"

namespace lds {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// Beyond these, a file's includes are some library's and say no more about it.
constexpr std::size_t kMostIncludesRead = 300;

}  // namespace

std::vector<std::string> files_below(const std::string& folder, bool with_builds, UnreadableFolders* unreadable,
                                     bool with_c) {
  std::vector<std::string> files;
  const auto can_list = [&](const std::string& name) {
    if (::access(name.c_str(), R_OK | X_OK) == 0) return true;
    if (unreadable != nullptr)
      unreadable->emplace(path::remove_leading_dotslash(name).str(), std::error_code(errno, std::generic_category()));
    return false;
  };
  if (!can_list(folder)) return files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error, false), end; entry != end; entry.increment(error)) {
    const std::string& name = entry->path();
    if (path::filename(name).starts_with('.')) {
      entry.no_push();
    } else if (entry->type() == fs::file_type::directory_file) {
      if ((!with_builds && fs::exists(name + "/CMakeCache.txt")) || !can_list(name)) entry.no_push();
    } else if ((is_source_or_header(name) || is_in_triton_cache(name) || (with_c && name.ends_with(".c"))) &&
               fs::is_regular_file(name)) {
      files.push_back(path::remove_leading_dotslash(name).str());
    }
  }
  llvm::sort(files);
  return files;
}

std::optional<std::string> Project::repository_of(const std::string& file) {
  const std::string real = real_path(file);
  for (llvm::StringRef folder = real; !folder.empty(); folder = path::parent_path(folder)) {
    if (fs::exists(folder + "/.git")) return folder.str();
  }
  return std::nullopt;
}

std::optional<FoundHeader> Project::find_header(const std::string& name, const std::string& from) const {
  if (!by_file_name_) {
    by_file_name_.emplace();
    for (const std::string& file : files_below(real_path(root_), true))
      by_file_name_->emplace(path::filename(file), file);
  }
  std::vector<std::string> candidates;
  for (const auto& [file_name, file] : llvm::make_range(by_file_name_->equal_range(path::filename(name).str()))) {
    if (file.ends_with("/" + name)) candidates.push_back(file);
  }
  if (candidates.empty()) return std::nullopt;
  const auto nearness_of = [origin = real_path(from)](const std::string& file) { return nearness(origin, file); };
  FoundHeader nearest{std::ranges::max(candidates, {}, nearness_of)};
  for (const std::string& rival : candidates) {
    if (rival == nearest.path || text_or_nothing(rival) == text_or_nothing(nearest.path)) continue;
    if (nearness_of(rival) == nearness_of(nearest.path)) return std::nullopt;
    nearest.has_rivals = true;
  }
  return nearest;
}

std::vector<SourceFile> included_files(const SourceFile& file, const Project* project,
                                       const std::vector<std::string>& folders) {
  std::vector<SourceFile> files = {file};
  std::set<std::string> seen;
  for (std::size_t next = 0; next < files.size() && files.size() < kMostIncludesRead; ++next) {
    const SourceFile includer = files[next];  // The list grows meanwhile, and its texts may move.
    for (const IncludeDirective& include : includes_in(includer.text)) {
      const std::optional<std::string> found = resolve_include(include, includer.path, project, folders);
      if (found && seen.insert(real_path(*found)).second) files.push_back({*found, text_or_nothing(*found)});
    }
  }
  files.erase(files.begin());
  return files;
}

}  // namespace lds
