#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analyzer/project/project.h"
#include "analyzer/project/source_tokens.h"

namespace lds {

/// The user's header that an #include in the file `from` names. With no project, it must lie beside that file or in
/// one of the `folders`.
std::optional<std::string> resolve_include(const IncludeDirective& include, const std::string& from,
                                           const Project* project, std::vector<std::string> folders);

}  // namespace lds
