#pragma once

#include <set>
#include <string>
#include <vector>

#include "analyzer/core/kernel.h"

namespace lds {

/// What ties a file to the others of its project.
struct FileLinks {
  std::set<std::string> headers;  ///< The user's that it includes, by real_path.
  std::set<std::string>
      entry_points;  ///< The plain names of its functions that other files can call to launch its kernels.
  std::vector<ExternalCall> external_calls;
};

}  // namespace lds
