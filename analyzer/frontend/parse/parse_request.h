#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analyzer/core/kernel.h"
#include "analyzer/project/compile_flags.h"
#include "analyzer/project/project.h"
#include "model/hardware/architecture.h"

namespace lds {

class Cache;
struct FileDependencies;

/// From the quickest to read to the most complete.
enum class HeaderSet : std::uint8_t { stand_ins, with_library, toolkit };

struct ParseRequest {
  SourceFile file;
  Dialect dialect = Dialect::cuda;
  Architecture target;
  CompileFlags flags;
  const Project* project = nullptr;  ///< Where to look for a header that is on no include path.
  /// A name such as "reduce" or "reduce<float, 256>". An instance is instantiated if need be.
  std::optional<std::string> only_kernel;
  std::vector<LaunchHint> configured;
  std::vector<ExternalCall> incoming;
  std::set<std::string> wanted_externals;  ///< The functions of other files whose calls are to be noted.
  EditedTexts edited_texts;
  std::set<std::string> only_symbols;        ///< If there are any, no other kernel is compiled.
  std::optional<HeaderSet> headers;          ///< If they are known to be the best, no others are tried.
  const Cache* cache = nullptr;              ///< For the precompiled prelude.
  FileDependencies* dependencies = nullptr;  ///< Never null. It is told of all that is read.
};

}  // namespace lds
