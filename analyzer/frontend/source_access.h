#pragma once

#include "analyzer/core/source_map.h"

namespace clang {
class FunctionDecl;
}

namespace lds {

class ParsedFile;

/// The expression in `function` that a site's access comes from. `point` is the location that the site has in that
/// function, and has a line of 0 for the function as a whole.
SourceAccess find_source_access(const ParsedFile& parsed, const clang::FunctionDecl& function, const Location& point,
                                const AccessSite& site);

}  // namespace lds
