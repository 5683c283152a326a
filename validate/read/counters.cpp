#include "validate/read/counters.h"

#include <map>

#include "support/text.h"

namespace lds::counters {

std::span<const std::string_view> nvidia_counts() {
  static constexpr std::array kCounts = {kLoad,
                                         kMatrixLoad,
                                         kStore,
                                         kMatrixStore,
                                         kAtomic,
                                         kAsyncCopy,
                                         kCycles,
                                         kIdealCycles,
                                         kHardwareCycles[0],
                                         kHardwareCycles[1],
                                         kHardwareCycles[2],
                                         kHardwareConflicts[0],
                                         kHardwareConflicts[1],
                                         kHardwareConflicts[2],
                                         kAllHardwareCycles,
                                         kAllHardwareConflicts,
                                         kLoadSectors,
                                         kStoreSectors};
  return kCounts;
}

std::optional<Known> recognise(std::string_view name) {
  static const std::map<std::string, Known> kCounts = [] {
    std::map<std::string, Known> counts = {{"sqc_lds_idx_active", {kAmdCycles}},
                                           {"sqc_lds_bank_conflict", {kAmdConflicts}}};
    for (const std::string_view count : nvidia_counts()) {
      counts[lower_case(count)] = {count};
      // ncu has each of its instrumented sums for the whole SM too.
      if (count.starts_with("smsp__")) counts["sm__" + lower_case(count.substr(6))] = {count};
    }
    for (const std::string_view count : {kAmdCycles, kAmdConflicts, kAmdInstructions, kAmdCacheHits, kAmdCacheMisses})
      counts[lower_case(count)] = {count};
    return counts;
  }();
  // LdsBankConflict is another metric than LDSBankConflict, so here the case matters.
  for (const Metric& metric : kMetrics) {
    if (name == metric.on_amd || name == metric.on_nvidia)
      return Known{name == metric.on_amd ? metric.on_amd : metric.on_nvidia, false};
  }
  const auto found = kCounts.find(lower_case(name));
  return found != kCounts.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace lds::counters
