#pragma once

#include <functional>
#include <span>
#include <string>

#include "analyzer/fix/edit_writer.h"
#include "analyzer/fix/fix_target.h"

namespace lds {

/// One of a subject's uses, analysed without and with an edit.
struct Trial {
  const KernelPrediction* before = nullptr;
  const KernelPrediction* after = nullptr;
};

/// An edit that has passed its check. `trials` are in the order of the uses.
Fix offer_edit(const FixTarget& subject, const Layout& layout, const WrittenEdit& edit, std::span<const Trial> trials);

/// search_layouts, or something that gives the same sooner.
using LayoutSearch = std::function<std::vector<Layout>(std::span<const LayoutCase>, const LayoutConstraints&)>;

/// The best layout that the user could bring in, or that there is none. `refusal` is why the edits that were tried
/// failed.
Fix advise_in_words(const FixTarget& subject, const std::optional<Refusal>& refusal, const LayoutSearch& search);

}  // namespace lds
