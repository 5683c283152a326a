#pragma once

#include <string>

#include "analyzer/fix/layout_advice.h"
#include "analyzer/fix/tried_edit.h"

namespace lds {

/// An edit that has passed its check.
Fix offer_edit(const FixTarget& array, const TriedEdit& edit);

/// The fix for an array that gets no edit.
Fix advise_in_words(const FixTarget& array, const LayoutAdvice& advice);

}  // namespace lds
