#pragma once

#include <string>
#include <string_view>

#include "model/hardware/architecture.h"
#include "support/files.h"

namespace lds::validate {

/// The file or folder that has a run's counters.
Path counters_in(const Path& folder, Vendor vendor);

/// What run.json holds.
struct RunRecord {
  std::string architecture;
  std::string predictions;  ///< The file's name.
  std::string predictions_sha256;
  std::string sealed_at;  ///< In UTC, before anything ran on the GPU.
  std::string compiler;
  std::string version;  ///< Of lds-validate.
};

/// The files of one run. The predictions go in first, and cannot change unnoticed after that.
class RunFolder {
 public:
  /// Makes a new folder: `chosen`, or else `usual` with a number if need be. It never takes one that holds files.
  static RunFolder create(const Path& chosen, const std::string& usual);

  /// Throws InputError if it is not the folder of a run.
  static RunFolder open(const Path& path);

  const Path& path() const { return path_; }
  const RunRecord& record() const { return record_; }

  /// Writes the predictions, and run.json with their hash and the time.
  void seal(RunRecord record, std::string_view predictions);

  /// Throws InputError if they are no longer those that were sealed.
  std::string sealed_predictions() const;

 private:
  explicit RunFolder(Path path) : path_(std::move(path)) {}

  Path path_;
  RunRecord record_;
};

}  // namespace lds::validate
