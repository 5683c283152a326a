#include "analyzer/checks/split_async_copy.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace lds {
namespace {

/// From this share of more sectors on, the finding is a warning.
constexpr double kWarningShare = 0.25;

struct Diagnosis {
  std::string_view reason;
  std::string_view cure;
  /// What would have to change. Only for the first two is a fix searched for.
  enum class Of : std::uint8_t { layout, start, global_rows, lanes } of;
};

LaneAddresses addresses_of(const Example& example, std::int64_t shift) {
  LaneAddresses addresses{};
  for (const unsigned lane : EachLane(example.lanes)) addresses[lane] = example.addresses[lane] + shift;
  return addresses;
}

/// Each side is first judged by itself: its pieces may straddle more sectors than they would fill.
Diagnosis diagnose(const Example& example) {
  using Of = Diagnosis::Of;
  const CopySource& source = example.source;
  const LaneMask lanes = example.lanes & source.fetching;
  const CopySectors& sectors = example.cost.sectors;
  const auto are_mostly_lone = [&](std::span<const std::int64_t> addresses) {
    return std::cmp_greater(2 * rows_of(lanes, addresses).lone_pieces, std::popcount(lanes));
  };
  if (source.is_known() && are_mostly_lone(source.addresses)) {
    return {"no lane of the warp reads the other half with them",
            "let neighbouring lanes copy neighbouring 16-byte chunks, or use cp.async.ca", Of::lanes};
  }
  if (bypass_sectors(addresses_of(example, -kPieceBytes), example.lanes, source).excess() == 0) {
    return {"the tile starts 16 bytes into a sector of shared memory",
            "start the tile on a multiple of 32 bytes, or better of 128, as `__align__(128)` does for an array",
            Of::start};
  }
  const unsigned in_shared = bypass_sectors(addresses_of(example, 0), lanes, {}).excess();
  const unsigned at_source = std::max(cached_sectors(lanes, source).fetched, sectors.needed) - sectors.needed;
  if (in_shared > at_source && !are_mostly_lone(example.addresses)) {
    return {"their rows start 16 bytes into a sector of shared memory",
            "swizzle each row's 16-byte chunks with an XOR in place of padding it, or make the pitch a multiple of 32 "
            "bytes",
            Of::layout};
  }
  if (at_source > 0) {
    return {"their rows in global memory start 16 bytes into a sector",
            "start each global row on a multiple of 32 bytes, or use cp.async.ca", Of::global_rows};
  }
  return {"the two halves of their global sector go to different sectors of shared memory",
          "keep each aligned pair of 16-byte chunks side by side, as an XOR swizzle does and a rotation does not, or "
          "use cp.async.ca",
          Of::layout};
}

}  // namespace

std::optional<LaunchFinding> check_split_async_copy(const KernelView& view, const AccessRows& rows) {
  const AnalysedAccess& worst =
      *std::ranges::max(rows, {}, [](const auto* row) { return row->tally.weighed.excess_sectors; });
  if (!worst.tally.copy.split) return std::nullopt;
  const Example& example = *worst.tally.copy.split;
  const double share = worst.tally.weighed.excess_sectors / worst.tally.copy.needed_sectors;
  const Diagnosis diagnosis = diagnose(example);
  // If a value was taken to be round, as `n` is in a pitch of `n + 1`, rows that are then misaligned are only a guess.
  const bool is_a_guess = diagnosis.of == Diagnosis::Of::global_rows && worst.tally.copy.assumed;
  const bool matters = share >= kWarningShare && !is_a_guess && !worst.source->in_library_storage;
  Finding finding = finding_at(worst, FindingCode::split_async_copy, matters ? Severity::warning : Severity::note);
  finding.degree = std::max<std::int64_t>(std::llround(100 * share), 1);
  finding.message =
      fmt::format("split copy {}: it fetches {}% more than it needs", what_it_does({&worst}), finding.degree);

  const std::string lanes =
      example.source.is_known()
          ? "lanes " + format_lanes(split_lanes(addresses_of(example, 0), example.lanes, example.source))
          : "some lanes";
  finding.details = {
      fmt::format("{} each have a whole sector of 32 bytes fetched for their 16, as {}", lanes, diagnosis.reason),
      fmt::format("{}{} sectors a wave where {} would do ({}), which no counter of conflicts shows",
                  example.source.is_known() ? "" : "at least ", example.cost.sectors.fetched,
                  example.cost.sectors.needed, worst.access.instruction),
      std::string(diagnosis.cure)};
  add_evidence(view, worst, finding);
  finding.cause = fmt::format("{} {}", finding.degree, diagnosis.reason);
  if (diagnosis.of > Diagnosis::Of::start) finding.array_id = {};  // So that no layout is looked for.
  return LaunchFinding{finding, share};
}

}  // namespace lds
