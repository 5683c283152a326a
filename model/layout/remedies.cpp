#include "model/layout/remedies.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

namespace lds {
namespace {

using enum Remedy::Kind;

/// The share of the array's conflicts that a remedy must take away to be worth a word.
constexpr double kLeastRemedyGain = 0.1;

bool is_load(const AccessSample& sample) {
  return sample.shape.operation == Operation::load || sample.shape.operation == Operation::load_pair;
}

bool is_store(const AccessSample& sample) {
  return sample.shape.operation == Operation::store || sample.shape.operation == Operation::store_pair;
}

/// Whether all the lanes lie equally far into aligned runs of `bytes`.
bool is_in_step(const AccessSample& sample, unsigned bytes) {
  return std::ranges::all_of(sample.offsets,
                             [&](std::int32_t at) { return at % bytes == sample.offsets.front() % bytes; });
}

AccessSample as_wide(AccessSample sample, unsigned bytes) {
  sample.shape = {is_load(sample) ? Operation::load : Operation::store, bytes};
  for (std::int32_t& offset : sample.offsets) offset -= offset % static_cast<std::int32_t>(bytes);
  return sample;
}

/// Makes one access of the samples in which each lane touches the parts of one aligned run of `bytes`. With
/// `must_fill`, there are none unless those parts make up the whole of each run.
std::vector<AccessSample> merged(const std::vector<AccessSample>& samples, unsigned bytes, bool must_fill) {
  std::map<std::tuple<bool, LaneMask, std::vector<std::int32_t>>, std::vector<const AccessSample*>> groups;
  for (const AccessSample& sample : samples)
    groups[{is_load(sample), sample.lanes, as_wide(sample, bytes).offsets}].push_back(&sample);
  std::vector<AccessSample> wide;
  for (const auto& [key, parts] : groups) {
    std::set<std::int32_t> starts;
    double times = 0;
    for (const AccessSample* part : parts) {
      starts.insert(part->offsets.front());
      times += part->times;
    }
    // A sample of a pair has only the first of its two addresses. Unless the run is filled, the second may lie
    // elsewhere.
    const InstructionShape& shape = parts.front()->shape;
    const bool fills = starts.size() * shape.bytes * shape.addresses_per_lane() == bytes;
    if (must_fill && !fills) return {};
    wide.push_back(as_wide(*parts.front(), bytes));
    wide.back().times = times * (fills ? 1 : shape.addresses_per_lane()) / static_cast<double>(starts.size());
  }
  return wide;
}

/// Spreads each run of lanes that read side by side, so that each lane reads `bytes`, and reads less often. Four lanes
/// that read 8 bytes at 32, 40, 48 and 56 would read 16 at 32, 48, 64 and 80, half as many times. None if a run does
/// not start on a multiple of `bytes`.
std::optional<AccessSample> widened(const AccessSample& sample, unsigned bytes) {
  const std::set<std::int32_t> offsets(sample.offsets.begin(), sample.offsets.end());
  const auto narrow = static_cast<std::int32_t>(sample.shape.bytes);
  AccessSample spread = sample;
  for (std::int32_t& offset : spread.offsets) {
    std::int32_t start = offset;
    while (offsets.contains(start - narrow)) start -= narrow;
    if (start % bytes != 0) return std::nullopt;
    offset = start + ((offset - start) / narrow * static_cast<std::int32_t>(bytes));
  }
  spread.times *= static_cast<double>(narrow) * sample.shape.addresses_per_lane() / bytes;
  return as_wide(spread, bytes);
}

class Finder {
 public:
  Finder(const LayoutCase& subject, const Layout& layout)
      : workload_(*subject.workload),
        target_(*subject.target),
        layout_(layout),
        waste_(cost(workload_.samples).value_or(LayoutCost()).waste()) {
    std::ranges::copy_if(workload_.samples, std::back_inserter(wasteful_),
                         [&](const AccessSample& sample) { return cost({sample}).value_or(LayoutCost()).waste() > 0; });
  }

  std::vector<Remedy> find() {
    for (const unsigned bytes : {16U, 8U}) {
      consider(align_vector, bytes, [&](const AccessSample& sample) {
        return (is_load(sample) || is_store(sample)) && sample.written_bytes == bytes && is_in_step(sample, bytes);
      });
    }
    for (const unsigned bytes : {8U, 16U}) {
      consider(merge_reads, bytes,
               [&](const AccessSample& sample) { return is_load(sample) && is_in_step(sample, bytes); });
      consider(widen_reads, bytes,
               [&](const AccessSample& sample) { return is_load(sample) && !is_in_step(sample, bytes); });
    }
    consider_start();
    return found_;
  }

 private:
  std::optional<LayoutCost> cost(std::vector<AccessSample> samples, std::int64_t shift = 0) const {
    const ArrayWorkload part{
        .shape = workload_.shape, .samples = std::move(samples), .start_in_line = workload_.start_in_line + shift};
    return layout_ == Layout() ? cost_of(part, target_) : cost_of(part, target_, layout_, /*may_split=*/false);
  }

  /// Returns whether it is worth a word.
  bool add(Remedy::Kind kind, unsigned bytes, const std::vector<AccessSample>& samples,
           const std::optional<LayoutCost>& after) {
    const std::optional<LayoutCost> before = cost(samples);
    if (!before || !after || after->cycles == 0 || after->waste() > 0 ||
        before->price() - after->price() < kLeastRemedyGain * waste_)
      return false;
    found_.push_back({kind, std::ranges::max(samples, {}, &AccessSample::times).site, bytes, *before, *after});
    return true;
  }

  void consider(Remedy::Kind kind, unsigned bytes, const std::function<bool(const AccessSample&)>& applies) {
    const auto is_chosen = [&](const AccessSample& sample) {
      return sample.shape.bytes < bytes && !sample.has_one_pitch && applies(sample);
    };
    std::vector<AccessSample> narrow;
    std::ranges::copy_if(wasteful_, std::back_inserter(narrow), is_chosen);
    std::vector<AccessSample> wide;
    if (kind == widen_reads) {
      for (const AccessSample& sample : narrow) {
        const std::optional<AccessSample> spread = widened(sample, bytes);
        if (!spread) return;
        wide.push_back(*spread);
      }
    } else {
      wide = merged(narrow, bytes, kind == align_vector);
    }
    if (!wide.empty() && add(kind, bytes, narrow, cost(wide))) std::erase_if(wasteful_, is_chosen);
  }

  void consider_start() {
    std::vector<AccessSample> copies;
    std::ranges::copy_if(wasteful_, std::back_inserter(copies),
                         [](const AccessSample& sample) { return sample.shape.period() == kLineBytes; });
    if (copies.empty()) return;
    std::int64_t first = INT32_MAX;
    for (const AccessSample& sample : copies) first = std::min<std::int64_t>(first, std::ranges::min(sample.offsets));
    const std::int64_t excess = (workload_.start_in_line + first) % kLineBytes;
    if (excess != 0) add(align_tile, kLineBytes, copies, cost(copies, kLineBytes - excess));
  }

  const ArrayWorkload& workload_;
  const Architecture& target_;
  const Layout& layout_;
  double waste_;
  std::vector<AccessSample> wasteful_;  ///< Those that no remedy has been found for yet.
  std::vector<Remedy> found_;
};

}  // namespace

std::vector<Remedy> find_remedies(const LayoutCase& subject, const Layout& layout) {
  return Finder(subject, layout).find();
}

}  // namespace lds
