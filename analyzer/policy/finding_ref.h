#pragma once

#include <string>

#include "analyzer/core/report.h"

namespace lds {

/// A finding of one launch or one file, before those of the same access are merged.
struct FindingRef {
  Finding* finding = nullptr;
  std::string file;                          ///< Of its place, by real_path.
  const KernelPrediction* kernel = nullptr;  ///< Null if it is about the file.
};

}  // namespace lds
