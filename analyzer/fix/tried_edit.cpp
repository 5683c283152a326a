#include "analyzer/fix/tried_edit.h"

#include <llvm/ADT/STLExtras.h>

#include "analyzer/fix/occupancy.h"

namespace lds {
namespace {

FixEffect::State state_of(const KernelPrediction& kernel, const Architecture& target,
                          const std::optional<ArrayId>& array, std::optional<std::int64_t> dynamic_bytes) {
  const std::int64_t bytes = kernel.static_shared_bytes + dynamic_bytes.value_or(0);
  return {weighed_cycles(kernel, array), bytes, dynamic_bytes ? blocks_per_unit(kernel, target, bytes) : std::nullopt,
          kernel.register_use, dynamic_bytes.value_or(0)};
}

}  // namespace

WeighedCycles weighed_cycles(const KernelPrediction& kernel, const std::optional<ArrayId>& array) {
  WeighedCycles sum;
  for (const SharedAccess& access : kernel.accesses) {
    if (!access.as_written && (!array || access.array_id == *array)) sum += access.weighed;
  }
  return sum;
}

ArrayId LaunchTrial::id_after(const ArrayId& array) const {
  if (original->orders.empty() || after->orders.empty()) return array;
  for (const auto& [was, is] : llvm::zip(original->checked_order()->arrays, after->checked_order()->arrays)) {
    if (was.id == array) return is.id;
  }
  return array;
}

std::int64_t LaunchTrial::growth_of(const ArrayId& array) const {
  for (const auto& [old_order, new_order] : llvm::zip(original->orders, after->orders)) {
    for (const auto& [was, is] : llvm::zip(old_order.arrays, new_order.arrays)) {
      if (was.id == array) return is.bytes - was.bytes;
    }
  }
  return 0;
}

std::optional<std::int64_t> LaunchTrial::greater_dynamic_need() const {
  std::optional<std::int64_t> need;
  for (const auto& [was, is] : llvm::zip(original->orders, after->orders)) {
    if (is.dynamic_bytes() > was.dynamic_bytes()) need = std::max(need.value_or(0), is.dynamic_bytes());
  }
  return need;
}

bool LaunchTrial::renames() const {
  return after->prediction.name != original->prediction.name ||
         llvm::any_of(llvm::make_first_range(original->declarations),
                      [&](const ArrayId& id) { return id_after(id) != id; });
}

FixEffect::State LaunchTrial::state_before(const std::optional<ArrayId>& array) const {
  return state_of(*before, *target, array, dynamic_bytes_of(*original));
}

FixEffect::State LaunchTrial::state_after(const std::optional<ArrayId>& array) const {
  const std::optional<std::int64_t> dynamic = dynamic_bytes_of(after->orders.empty() ? *original : *after);
  return state_of(after->prediction, *target, array ? std::optional(id_after(*array)) : array,
                  new_dynamic_bytes ? new_dynamic_bytes : dynamic);
}

std::vector<TextEdit> TriedEdit::edits() const {
  std::vector<TextEdit> all = launch_edits;
  for (const WrittenEdit& part : parts) llvm::append_range(all, part.edits);
  llvm::sort(all);
  return all;
}

Reach TriedEdit::reach() const {
  Reach all;
  for (const Proposal& proposal : proposals) all.join(proposal.reach);
  return all;
}

double TriedEdit::share_left(const FixTarget& array) const {
  double shares = 0;
  double wasteful = 0;
  for (const FixTarget::Use& use : array.uses()) {
    const double before = weighed_cycles(use.launch->prediction, use.profile().id).waste();
    if (before == 0) continue;
    const auto trial = trials.find(use.launch);
    shares += trial != trials.end() ? trial->second.state_after(use.profile().id).cycles.waste() / before : 1;
    ++wasteful;
  }
  return wasteful != 0 ? shares / wasteful : 1;
}

}  // namespace lds
