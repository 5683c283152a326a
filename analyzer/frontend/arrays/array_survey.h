#pragma once

#include <vector>

#include "analyzer/core/array_source.h"
#include "analyzer/frontend/arrays/escape_analysis.h"
#include "analyzer/frontend/clang/user_text.h"

namespace lds {

struct ArraySurvey {
  /// A subscript with all its indices.
  struct Element {
    ReachableCode::Mention at;
    ElementUse use;
  };

  ArraySource source;
  ArrayShape shape;  ///< Its padding is only what looks like some.
  std::vector<Element> elements;
  std::optional<Location> constant_overrun;
};

/// Follows every mention of one instance of an array, and refuses an edit for any that is not known to be harmless.
ArraySurvey survey_array(const clang::VarDecl& array, const ReachableCode& code, const UserText& text);

}  // namespace lds
