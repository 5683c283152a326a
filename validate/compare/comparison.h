#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "validate/compare/judgement.h"

namespace lds::validate {

struct ComparedLaunch {
  MeasuredLaunch launch;
  std::optional<KernelPrediction> prediction;
  Judgement judgement;  ///< With no prediction, its note says why there is none.
};

struct Comparison {
  std::vector<ComparedLaunch> launches;
  std::vector<KernelPrediction> not_launched;

  std::size_t count(Verdict verdict) const;

  /// Why this is no result at all, with the cure.
  std::optional<std::string> failure() const;
};

/// Pairs each launch with the prediction of its name and shape, and judges the pair.
Comparison compare(std::span<const KernelPrediction> predictions, Profile profile);

/// For a terminal.
std::string to_text(const Comparison& comparison);

/// What the hardware counter's extra conflicts are, for a reader who has seen their number.
inline constexpr std::string_view kNoiseExplanation =
    "On a busy chip the hardware's conflict counter also counts cycles that shared memory loses to other traffic. They "
    "come with large grids, change from run to run, and are not the kernel's: no layout removes them.";

}  // namespace lds::validate
