#pragma once

#include <map>
#include <string>
#include <vector>

#include "analyzer/project/source_file.h"

// Which sources of a repository bear on a file, going by the text alone. Without a repository, those of its folder.
// All paths are by real_path.
namespace lds {

/// It reads each repository once, when it is first asked about a file of that.
class IncludeSearch {
 public:
  /// The sources and headers that include a file, directly or not.
  const std::vector<std::string>& includers_of(const std::string& file);

 private:
  std::map<std::string, std::vector<SourceFile>> by_root_;
  std::map<std::string, std::vector<std::string>> includers_;
};

/// The same for one file, and without the headers.
std::vector<std::string> sources_including(const std::string& file);

/// Those to lint when a file has changed: its includers, and the sources that launch a kernel that it or one of those
/// only defines, or define one that they only launch.
std::vector<std::string> affected_by(const std::string& file);

}  // namespace lds
