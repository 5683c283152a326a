#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analyzer/core/kernel.h"
#include "analyzer/frontend/parse/parse_record.h"
#include "analyzer/project/compile_flags.h"
#include "analyzer/project/project.h"
#include "analyzer/project/sdk.h"
#include "model/hardware/architecture.h"

namespace lds {

class Cache;
struct FileDependencies;

/// What is to be parsed, and which of its code is wanted.
struct ParseInput {
  SourceFile file;
  Dialect dialect = Dialect::cuda;
  Architecture target;
  CompileFlags flags;
  EditedTexts edited_texts;            ///< Of its headers.
  std::vector<LaunchHint> configured;  ///< The launches that the config gives.

  /// Names such as "reduce" or "reduce<float, 256>". An instance is instantiated if need be. If it is empty, all are
  /// wanted.
  std::vector<std::string> only_kernels;
  HeaderChoice header_choice = HeaderChoice::automatic;
  std::optional<std::set<std::string>> only_symbols;  ///< If it is set, no other kernel is compiled,
  std::set<std::string> templates_too;                ///< but for the instances of these.
  std::set<std::string> wanted_externals;             ///< The functions of other files whose calls are to be noted.
};

/// What a parse has around it. None of this changes its result, but for the headers that the project offers.
struct ParseEnvironment {
  const Project* project = nullptr;  ///< Where to look for a header that is on no include path. It may be null.
  const Cache* cache = nullptr;      ///< For precompiled headers. It may be null.
  FileDependencies& dependencies;    ///< It is told of all that is read.
  std::vector<ParseRecord>& log;     ///< Each parse adds itself.
  bool precompiles = true;           ///< Otherwise it takes only what is precompiled already.
};

}  // namespace lds
