#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "validate/compare/comparison.h"
#include "validate/drive/run_folder.h"

namespace lds::validate {

/// Of the repeated launches, in microseconds.
struct Timing {
  double least = 0;
  double first_quartile = 0;
  double median = 0;
  double third_quartile = 0;
  double most = 0;
  std::size_t repeats = 0;
};

struct Rung {
  std::string step;  ///< As kernels/ladder.hip names it.
  int tile = 0;      ///< 0 for the tuned kernels and the runtime's copy.
  int blocks_per_unit = 0;
  Timing time;
  double bandwidth = 0;                  ///< In GB/s, of the bytes read and written.
  std::string kernel;                    ///< Empty for the runtime's copy.
  std::optional<ComparedLaunch> full;    ///< At the size that was timed.
  std::optional<ComparedLaunch> ragged;  ///< At a size that no tile divides.

  /// At the size that was timed. Null if it was not compared.
  const Check* check(Quantity quantity) const { return full ? full->judgement.find(quantity) : nullptr; }

  /// Such as "padded, TILE = 32".
  std::string title() const;
};

/// All that the folder of a ladder's run holds.
struct LadderRun {
  RunRecord record;
  Vendor vendor = Vendor::nvidia;
  std::string device;
  int compute_units = 0;
  double cache_bytes = 0;
  int size = 0;
  int ragged_size = 0;
  int warm_ups = 0;
  std::vector<Rung> rungs;
  Comparison comparison;

  /// Throws InputError if the run lacks it.
  const Rung& rung(std::string_view step, int tile = 0) const;

  /// The faster of the tuned copy and the runtime's.
  const Rung& ceiling() const;
};

inline constexpr std::array<int, 2> kTiles = {32, 16};

/// Throws InputError.
LadderRun read_ladder_run(const RunFolder& folder);

}  // namespace lds::validate
