#include "analyzer/project/standard_headers.h"

#include <llvm/ADT/STLExtras.h>

#include "analyzer/project/include_path.h"

namespace lds {

std::set<std::string> standard_headers_of(SourceFile file, const std::vector<std::string>& folders,
                                          llvm::function_ref<std::string(const std::string& path)> text_of) {
  std::set<std::string> headers;
  for (std::set<std::string> seen; seen.insert(real_path(file.path)).second;) {
    std::optional<std::string> own;
    for (const IncludeDirective& include : includes_in(file.text)) {
      if (!include.is_leading) return headers;
      own = resolve_include(include, file.path, nullptr, folders);
      if (own) break;
      if (llvm::is_contained(kHeavyStandardHeaders, std::string_view(include.name))) {
        headers.emplace(include.name);
      } else if (include.is_quoted) {
        return headers;  // It may be a header of the user's that is on no include path.
      }
    }
    if (!own) break;
    file = {*own, text_of(*own)};
  }
  return headers;
}

}  // namespace lds
