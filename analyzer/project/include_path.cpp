#include "analyzer/project/include_path.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace lds {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

std::optional<std::string> resolve_include(const IncludeDirective& include, const std::string& from,
                                           const Project* project, std::vector<std::string> folders) {
  const std::string name = include.name.str();
  if (include.is_quoted) folders.insert(folders.begin(), path::parent_path(from).str());
  for (const std::string& folder : folders) {
    llvm::SmallString<256> candidate(folder);
    path::append(candidate, name);
    if (fs::is_regular_file(candidate)) return std::string(candidate);
  }
  // What has no ending is the standard library's, and not worth listing a repository for.
  const bool may_be_in_project = project != nullptr && is_source_or_header(name) &&
                                 !fs::exists("/usr/include/" + name) && !name.starts_with("hip/") &&
                                 !name.starts_with("cuda");
  const std::optional<FoundHeader> found = may_be_in_project ? project->find_header(name, from) : std::nullopt;
  return found ? std::optional(found->path) : std::nullopt;
}

}  // namespace lds
