#pragma once

#include <span>
#include <string>
#include <vector>

#include "analyzer/frontend/parse/parsed_file.h"

namespace lds {

struct Hints {
  std::vector<LaunchHint> hints;
  std::vector<Failure> errors;  ///< Comments that cannot be read.
};

/// The `// lds-lint: block=32,8` comments at a function or template, or if it has none, the config's lines for it.
Hints written_hints(const clang::FunctionDecl& function, const ParsedFile& parsed,
                    std::span<const LaunchHint> configured);

/// Those of them that are for this instance.
Hints hints_for(const clang::FunctionDecl& function, const ParsedFile& parsed, std::span<const LaunchHint> configured);

/// Such as "ns::reduce<float, 256>".
std::string instance_named_by(const LaunchHint& hint, const clang::FunctionDecl& function);

}  // namespace lds
