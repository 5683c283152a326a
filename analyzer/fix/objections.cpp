#include "analyzer/fix/objections.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "analyzer/fix/tile_parts.h"
#include "support/text.h"

namespace lds {
namespace {

/// The share of its accesses' cycles that a mapping must save. On an H100, a bitonic sort still gained from 11%.
constexpr double kLeastSaving = 0.1;

/// With more subscripts than this, it must save more than a 2-way conflict costs.
constexpr std::size_t kManySubscripts = 20;
constexpr double kLeastSavingOfMany = 0.5;

/// The knob that gives a name its number. A template argument may only pass on a constant, even one of the same name.
const Knob* number_behind(std::span<const Knob> knobs, std::string name) {
  for (std::size_t step = 0; step < knobs.size(); ++step) {
    std::string next;
    for (const Knob& knob : knobs) {
      if (knob.name != name) continue;
      if (llvm::isDigit(knob.definition.span.text.front())) return &knob;
      if (knob.definition.span.text != name) next = knob.definition.span.text;
    }
    name = next;
  }
  return nullptr;
}

}  // namespace

const Knob* padding_knob_of(const FixTarget& array) {
  const Extent& extent = array.source().extent;
  const std::string addend = without_blanks(extent.span.text.substr(extent.first_addend_end));
  const Knob* common = nullptr;
  for (const FixTarget::Use& use : array.uses()) {
    const std::vector<Knob>& knobs = use.profile().tiles.knobs;
    const Knob* own = addend.starts_with('+') ? number_behind(knobs, addend.substr(1)) : nullptr;
    if (own == nullptr || own->is_in_indices ||
        (common != nullptr && key_of(common->definition) != key_of(own->definition)))
      return nullptr;
    common = own;
  }
  return common;
}

std::optional<Refusal> objection_beside_knob(const FixTarget& array, const RatedLayout& rated) {
  const std::vector<Knob>& knobs = array.uses().front().profile().tiles.knobs;
  const auto in_indices = llvm::find_if(knobs, [](const Knob& knob) { return !knob.alternatives.empty(); });
  const Knob* knob =
      in_indices != knobs.end() && rated.layout.changes_indices() ? &*in_indices : padding_knob_of(array);
  if (knob == nullptr || rated.is_free) return std::nullopt;
  return Refusal{Refusal::Kind::beside_knob, knob->name};
}

std::optional<Refusal> objection_to_mapping(std::span<const LayoutCase> cases, const Layout& layout,
                                            std::size_t subscripts) {
  if (subscripts == 0) return std::nullopt;
  double saving = 0;
  for (const auto& [workload, target] : cases) {
    const LayoutCost before = cost_of(*workload, *target);
    const LayoutCost after = cost_of(*workload, *target, layout, /*may_split=*/true).value_or(before);
    if (before.price() > 0) saving = std::max(saving, (before.price() - after.price()) / before.price());
  }
  if (subscripts > kManySubscripts ? saving > kLeastSavingOfMany : saving >= kLeastSaving) return std::nullopt;
  return Refusal{
      .kind = Refusal::Kind::too_many_subscripts, .subject = percentage(saving), .detail = std::to_string(subscripts)};
}

}  // namespace lds
