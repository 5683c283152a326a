#include "model/layout/known_patterns.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <set>

#include "model/hardware/bank_cost.h"

namespace lds {
namespace {

/// The distance from each lane to the next, if there is one such.
std::optional<std::int64_t> stride_of(const AccessSample& sample) {
  const std::vector<std::int32_t>& offsets = sample.offsets;
  if (offsets.size() < 2) return std::nullopt;
  const std::int32_t stride = offsets[1] - offsets[0];
  const auto other =
      std::ranges::adjacent_find(offsets, [&](std::int32_t a, std::int32_t b) { return b - a != stride; });
  return other == offsets.end() ? std::optional<std::int64_t>(std::abs(stride)) : std::nullopt;
}

}  // namespace

std::optional<KnownPattern> recognise_pattern(const LayoutCase& subject) {
  constexpr std::size_t kStepsOfATree = 3;
  const ArrayShape& shape = subject.workload->shape;
  std::set<std::int64_t> store_strides;
  bool strides_over_structs = false;
  for (const AccessSample& sample : subject.workload->samples) {
    const auto cost = bank_cost(*subject.target, sample.shape, sample.by_lane(), sample.lanes);
    if (!cost || cost->ways <= 1) continue;
    if (!subject.target->rule_for(sample.shape)->broadcasts &&
        std::set(sample.offsets.begin(), sample.offsets.end()).size() < sample.offsets.size()) {
      return KnownPattern{"atomics on one word",
                          "combine the lanes' values first, with a shuffle, or give each lane a copy to add up later"};
    }
    const std::int64_t stride = stride_of(sample).value_or(0);
    strides_over_structs |= shape.has_fields && stride == shape.element_bytes;
    if (sample.shape.kind() == AccessKind::store && std::has_single_bit(static_cast<std::uint64_t>(stride)))
      store_strides.insert(stride);
  }
  if (strides_over_structs)
    return KnownPattern{"an array of structs", "a struct of arrays puts the lanes side by side"};
  if (store_strides.size() < kStepsOfATree) return std::nullopt;
  return KnownPattern{"an interleaved reduction or scan",
                      "a reduction that halves instead, `if (t < half) a[t] += a[t + half]`, is free in any layout"};
}

}  // namespace lds
