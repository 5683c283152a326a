#pragma once

#include <llvm/Support/Chrono.h>

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <tuple>

namespace lds {

/// Tells whether some files have changed, come or gone since an analysis started. It asks the file system, so it needs
/// nothing of the editor.
class FileWatch {
 public:
  /// The analysis starts now. Until its files are known, those of the last one are watched.
  void restart();

  void watch(const std::set<std::string>& paths);

  bool watches(const std::string& path) const { return stamps_.contains(path); }
  bool has_changed() const;

 private:
  using Stamp = std::tuple<llvm::sys::TimePoint<>, std::uint64_t, std::uint64_t>;
  static Stamp stamp_of(const std::string& path);

  llvm::sys::TimePoint<> start_;
  std::map<std::string, Stamp> stamps_;
  bool has_missed_change_ = false;
};

}  // namespace lds
