#pragma once

#include <clang/Basic/LangOptions.h>
#include <clang/Basic/SourceLocation.h>
#include <clang/Basic/SourceManager.h>

#include "model/prediction.h"

namespace lds {

/// Where the user sees a location: a macro's argument where it is written, and its body where it is used.
Place place_of(const clang::SourceManager& sources, clang::SourceLocation location);

/// The first line of `range`, with the range marked.
Excerpt excerpt_of(const clang::SourceManager& sources, const clang::LangOptions& language, clang::SourceRange range);

}  // namespace lds
