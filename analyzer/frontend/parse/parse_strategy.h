#pragma once

#include <memory>

#include "analyzer/frontend/parse/parsed_file.h"

namespace lds {

struct BestReading {
  std::unique_ptr<ParsedFile> parsed;
  bool is_repeatable = true;  ///< A request that names its headers comes to the same.
};

/// Reads a file as often as it takes: with more headers for what the stand-ins lack, with its launches mended, and with
/// the instances and device functions that are asked for. Most files take one reading.
BestReading read_at_best(const ParseRequest& request);

}  // namespace lds
