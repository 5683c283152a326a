// What --sweep varies, and what it finds.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "analyzer/core/report.h"
#include "analyzer/core/tile_map.h"

namespace lds {

struct SweptName {
  std::string name;
  std::vector<std::string> values;
};

/// All the ways in which a file gives a name its value.
struct NameDefinitions {
  std::vector<Phrase> phrases;  ///< Of macros, constants and template arguments.
  std::map<std::string, std::size_t>
      templates;              ///< The kernel templates that have it as a parameter, with its position.
  bool is_argument = false;   ///< A kernel has it as a parameter.
  bool is_mentioned = false;  ///< The text has it and does not declare it, so it may be a macro which the flags define.
};

struct SweepVariant {
  struct Row {
    KernelPrediction kernel;
    std::optional<std::int64_t> shared_bytes;  ///< Static and dynamic, if both are known.
    std::optional<unsigned> blocks_per_unit;
  };

  std::vector<std::string> values;  ///< For each of the names.
  std::vector<Row> rows;
  std::vector<Failure> errors;
};

struct Sweep {
  std::vector<std::string> names;
  std::vector<SweepVariant> variants;
};

}  // namespace lds
