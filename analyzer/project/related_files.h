#pragma once

#include <string>
#include <vector>

// Which sources of a repository bear on a file, going by the text alone. Without a repository, those of its folder.
// All paths are by real_path.
namespace lds {

/// Those that include a header, directly or not.
std::vector<std::string> includers_of(const std::string& header);

/// Those to lint when a file has changed: its includers, and the sources that launch a kernel that it or one of those
/// only defines, or define one that they only launch.
std::vector<std::string> affected_by(const std::string& file);

}  // namespace lds
