#include "analyzer/lsp/file_watch.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

namespace lds {

FileWatch::Stamp FileWatch::stamp_of(const std::string& path) {
  llvm::sys::fs::file_status status;
  if (llvm::sys::fs::status(path, status)) return {};
  return {status.getLastModificationTime(), status.getSize(), status.getUniqueID().getFile()};
}

void FileWatch::restart() {
  start_ = std::chrono::system_clock::now();
  has_missed_change_ = false;
  for (auto& [path, stamp] : stamps_) stamp = stamp_of(path);
}

void FileWatch::watch(const std::set<std::string>& paths) {
  std::erase_if(stamps_, [&](const auto& entry) { return !paths.contains(entry.first); });
  for (const std::string& path : paths) {
    if (stamps_.contains(path)) continue;
    const auto& [changed_at, size, number] = stamps_[path] = stamp_of(path);
    has_missed_change_ |= changed_at > start_ && changed_at <= std::chrono::system_clock::now();
  }
}

bool FileWatch::has_changed() const {
  return has_missed_change_ ||
         llvm::any_of(stamps_, [](const auto& entry) { return stamp_of(entry.first) != entry.second; });
}

}  // namespace lds
