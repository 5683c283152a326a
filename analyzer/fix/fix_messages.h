#pragma once

#include <span>
#include <string>

#include "analyzer/fix/edit_writer.h"
#include "analyzer/fix/fix_target.h"
#include "analyzer/fix/layout_advice.h"

namespace lds {

/// One of an array's uses, analysed without and with an edit.
struct Trial {
  const KernelPrediction* before = nullptr;
  const KernelPrediction* after = nullptr;
};

/// An edit that has passed its check. `trials` are in the order of the uses.
Fix offer_edit(const FixTarget& array, const Layout& layout, const WrittenEdit& edit, std::span<const Trial> trials);

/// The fix for an array that gets no edit.
Fix advise_in_words(const FixTarget& array, const LayoutAdvice& advice);

}  // namespace lds
