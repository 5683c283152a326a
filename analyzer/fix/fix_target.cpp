#include "analyzer/fix/fix_target.h"

#include <algorithm>
#include "analyzer/core/instance_name.h"
#include "analyzer/fix/occupancy.h"

namespace lds {

namespace {

using enum Refusal::Kind;

/// Sets how far the array may grow, at all and at no cost.
void measure_room(const FixTarget::Use& use, ArrayWorkload& workload) {
  const KernelPrediction& kernel = use.launch->prediction;
  const std::optional<OccupancyLimits>& limits = use.target->occupancy;
  const std::optional<std::int64_t> dynamic = dynamic_bytes_of(*use.launch);
  if (!dynamic) return;
  const std::int64_t bytes = kernel.static_shared_bytes + *dynamic;
  if (limits) workload.free_bytes = limits->bytes_for(blocks_per_unit(kernel, *use.target, bytes).value()) - bytes;
  if (workload.shape.elements() != 0) return;
  // On NVIDIA, a kernel that has more than the limit for static memory has been given leave to.
  const std::int64_t usual = use.target->max_static_shared_bytes;
  workload.spare_bytes = (bytes > usual && limits ? limits->bytes_for(1) : usual) - bytes;
}

}  // namespace

FixTarget::FixTarget(std::vector<Use> uses, std::vector<Repeat> repeats)
    : uses_(std::move(uses)), repeats_(std::move(repeats)), source_(uses_.front().profile().source) {
  const ArrayShape& first = uses_.front().profile().workload.shape;
  bool may_drop_padding = !source_.is_generic;
  bool is_certain = true;
  bool has_one_rank = true;
  for (const Use& use : uses_) {
    const ArrayProfile& profile = use.profile();
    source_.join(profile.source);
    measure_room(use, workloads_.emplace_back(profile.workload));
    is_certain &= profile.is_certain;
    has_one_rank &= profile.workload.shape.extents.size() == first.extents.size();
    may_drop_padding &= profile.padding_is_unused &&
                        (source_.extent.first_addend_end != 0 || profile.workload.shape.padding == first.padding);
  }
  const bool is_sampled = std::ranges::all_of(uses_, [](const Use& use) { return use.profile().is_sampled; });
  for (ArrayWorkload& workload : workloads_) {
    if (!may_drop_padding) workload.shape.padding = 0;
    if (!is_sampled) workload.samples.clear();  // A layout for some of the launches might harm the others.
  }

  if (source_.refusal) return;
  if (stray_line() != 0) {
    source_.refusal = Refusal{.kind = use_in_inactive_code, .line = stray_line()};
  } else if (source_.first_row_line != 0 && !is_certain) {
    source_.refusal = Refusal{.kind = flat_view, .line = source_.first_row_line};
  } else if (!has_one_rank) {
    source_.refusal = Refusal{ranks_differ};
  }
}

std::string FixTarget::kernel_name() const { return unqualified_name_in(uses_.front().launch->prediction.name); }

unsigned FixTarget::stray_line() const {
  const auto stray = std::ranges::find_if(source_.mentions,
                                          [&](const PhysicalLocation& at) { return !source_.understood.contains(at); });
  return stray != source_.mentions.end() ? stray->first : 0;
}

std::vector<LayoutCase> FixTarget::cases() const {
  std::vector<LayoutCase> cases;
  cases.reserve(uses_.size());
  for (std::size_t i = 0; i < uses_.size(); ++i) cases.push_back({&workloads_[i], uses_[i].target});
  return cases;
}

LayoutConstraints FixTarget::constraints() const {
  return {.grows = std::ranges::none_of(uses_, [](const Use& use) { return use.profile().is_beside_dynamic; }),
          .changes_indices = !source_.index_refusal,
          .splits_fields = false,
          .splits_accesses = true,
          .whole_bytes = source_.whole_bytes};
}

}  // namespace lds
