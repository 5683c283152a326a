#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <system_error>
#include "analyzer/project/source_file.h"

namespace lds {

using UnreadableFolders = std::map<std::string, std::error_code>;

/// The sources, the headers and the kernels of Triton's cache below a folder, in order. Hidden folders, CMake's build
/// trees and links to folders are passed over, and with `with_builds` only the first and the last. `with_c` adds C
/// files.
std::vector<std::string> files_below(const std::string& folder, bool with_builds = false,
                                     UnreadableFolders* unreadable = nullptr, bool with_c = false);

struct FoundHeader {
  std::string path;
  bool has_rivals = false;  ///< Others of that name lie further away, and differ.
};

/// A repository, in which a header is looked for when no include path has it.
class Project {
 public:
  explicit Project(std::string root) : root_(std::move(root)) {}

  /// The nearest folder at or above `file` that has a .git, if any.
  static std::optional<std::string> repository_of(const std::string& file);

  const std::string& root() const { return root_; }

  /// The header whose path ends in `name`, nearest to the file `from`. None if several that differ are equally near.
  std::optional<FoundHeader> find_header(const std::string& name, const std::string& from) const;

 private:
  std::string root_;
  mutable std::optional<std::multimap<std::string, std::string>> by_file_name_;
};

/// The user's headers that a file includes, directly or not, going by the text alone. With no project,
/// only those that lie beside their includer or in `folders`.
std::vector<SourceFile> included_files(const SourceFile& file, const Project* project,
                                       const std::vector<std::string>& folders);

}  // namespace lds
