#pragma once

#include <llvm/Support/MemoryBuffer.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "analyzer/cache/file_dependencies.h"

namespace lds {

/// Results that outlast a run, one to a file. It never fails: what cannot be read is not found, and what cannot be
/// written is not kept. Any number of runs may share a folder.
class Cache {
 public:
  static constexpr std::uint64_t kMostBytes = std::uint64_t{512} << 20;

  /// $LDS_CACHE_DIR, or else lds-lint in the user's cache folder. None if the environment names neither.
  static std::optional<std::string> usual_folder();

  explicit Cache(std::string folder, std::uint64_t most_bytes = kMostBytes);

  struct Entry {
    std::string_view value;  ///< It lies in `file`.
    FileDependencies dependencies;
    std::unique_ptr<llvm::MemoryBuffer> file;
  };

  /// What this very program kept under the key, if it is whole and the files that it read are unchanged.
  std::optional<Entry> find(std::string_view key, const Project* project = nullptr) const;

  void keep(std::string_view key, std::string_view value, const FileDependencies& dependencies = {}) const;

 private:
  std::string path_of(std::string_view key) const;

  std::string folder_;
  std::uint64_t most_bytes_;
  std::string program_;
};

}  // namespace lds
