#include "analyzer/evaluate/footprint.h"

#include <algorithm>
#include <optional>

namespace lds {
namespace {

using Runs = Footprint::Runs;

/// It keeps the time from growing with the grid.
constexpr std::int64_t kMostRuns = 4096;
/// No memory is this large, so such a sweep has wrapped around, or never runs.
constexpr double kMostBytes = 1e15;

void coalesce(Runs& runs) {
  std::ranges::sort(runs);
  std::size_t kept = 0;
  for (const auto& run : runs) {
    if (kept != 0 && run.first <= runs[kept - 1].second) {
      runs[kept - 1].second = std::max(runs[kept - 1].second, run.second);
    } else {
      runs[kept++] = run;
    }
  }
  runs.resize(kept);
}

std::int64_t bytes_in(const Runs& runs) {
  std::int64_t bytes = 0;
  for (const auto& [begin, end] : runs) bytes += end - begin;
  return bytes;
}

struct Sweep {
  Runs runs;  ///< Some of them, if there are too many.
  std::int64_t bytes = 0;
  std::int64_t extent = 0;  ///< From its first byte to past its last.
  bool is_whole = true;
};

Sweep sweep(Runs runs, const Footprint::Axes& axes) {
  coalesce(runs);
  std::int64_t copies = 1;  // Of the runs, too many to list, and apart from each other.
  std::int64_t extent = runs.back().second - runs.front().first;
  bool is_whole = true;
  for (const auto& [step, count] : axes) {
    const bool all_touch = std::ranges::all_of(runs, [&](const auto& run) { return run.second - run.first >= step; });
    if (copies == 1 && all_touch) {
      for (auto& run : runs) run.second += step * (count - 1);
    } else if (copies == 1 && count <= kMostRuns / std::ssize(runs)) {
      const std::ptrdiff_t listed = std::ssize(runs);
      for (std::int64_t i = 0; i < listed * (count - 1); ++i)
        runs.emplace_back(runs[i].first + step, runs[i].second + step);
    } else if (step >= extent) {
      copies *= count;
    } else {
      is_whole = false;
      continue;
    }
    extent += step * (count - 1);
    coalesce(runs);
  }
  return {runs, bytes_in(runs) * copies, extent, is_whole};
}

}  // namespace

void Footprint::add(const MemoryInstruction& instruction, const Affine& address, const ActiveLanes& active,
                    const Symbols& symbols) {
  const LaneMask lanes = active.must;
  is_whole_ &= lanes == active.may;
  if (lanes == 0) return;
  std::optional<unsigned> buffer;
  Axes axes;
  std::int64_t start = 0;
  bool is_known = instruction.coverage == Coverage::modelled;
  for (const Term& term : address.terms) {
    const Unknown* unknown = symbols.unknown(term.symbol);
    const Counted* counted = symbols.counted(term.symbol);
    const std::int64_t step = term.factor.first(lanes);
    if (term.factor.nonzero(lanes) == 0) continue;
    if (unknown != nullptr && unknown->buffer && !buffer && term.factor.is_uniform(lanes)) {
      buffer = unknown->buffer;
    } else if (counted == nullptr ||
               std::abs(static_cast<double>(step)) * static_cast<double>(counted->count) > kMostBytes) {
      is_known = false;
    } else {
      const auto count = static_cast<std::int64_t>(counted->count);
      axes.emplace_back(std::abs(step), count);
      start += std::min<std::int64_t>(step, 0) * (count - 1);
    }
  }
  if (!is_known || !buffer) {
    is_whole_ = false;
    return;
  }
  std::ranges::sort(axes);
  Runs runs;
  for (const unsigned lane : EachLane(lanes)) {
    const std::int64_t begin = address.base[lane] + start;
    if (runs.empty() || runs.back().second != begin) runs.emplace_back(begin, begin);
    runs.back().second += instruction.shape.bytes;
  }
  add_runs(streams_[{*buffer, instruction.shape.kind() != AccessKind::load}][axes], runs);
}

void Footprint::add_runs(Runs& known, const Runs& more) {
  known.insert(known.end(), more.begin(), more.end());
  if (std::ssize(known) <= 2 * kMostRuns) return;
  coalesce(known);
  is_whole_ &= std::ssize(known) <= kMostRuns;
  known.resize(std::min<std::size_t>(known.size(), kMostRuns));
}

void Footprint::join(const Footprint& other) {
  is_whole_ &= other.is_whole_;
  for (const auto& [stream, by_axes] : other.streams_) {
    for (const auto& [axes, runs] : by_axes) add_runs(streams_[stream][axes], runs);
  }
}

Traffic Footprint::traffic() const {
  Traffic traffic{0, is_whole_};
  for (const auto& [stream, by_axes] : streams_) {
    Runs listed;
    Sweep largest;
    for (const auto& [axes, runs] : by_axes) {
      Sweep swept = sweep(runs, axes);
      listed.insert(listed.end(), swept.runs.begin(), swept.runs.end());
      traffic.is_whole &= swept.is_whole;
      if (swept.bytes > largest.bytes) largest = std::move(swept);
    }
    coalesce(listed);
    const std::int64_t first = largest.runs.front().first;
    for (const auto& [begin, end] : listed)
      largest.bytes += std::max<std::int64_t>(std::min(end, first) - begin, 0) +
                       std::max<std::int64_t>(end - std::max(begin, first + largest.extent), 0);
    traffic.bytes += std::max(largest.bytes, bytes_in(listed));
  }
  return traffic;
}

}  // namespace lds
