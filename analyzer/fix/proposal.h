#pragma once

#include <functional>
#include <set>

#include "analyzer/fix/fix_target.h"
#include "analyzer/fix/tile_edits.h"

namespace lds {

/// search_layouts, or something that gives the same sooner.
using LayoutSearch = std::function<std::vector<RatedLayout>(std::span<const LayoutCase>, const LayoutConstraints&)>;

/// An edit that may be worth a trial.
struct Proposal {
  /// From what a maintainer would like best.
  enum class Kind : std::uint8_t { knob, padding, mapping };

  /// What it should do to the accesses that it covers, in one of the array's uses.
  struct Forecast {
    std::size_t use = 0;
    LayoutCost before;
    LayoutCost after;
    std::int64_t extra_bytes = 0;
  };

  Kind kind = Kind::knob;
  std::string description;
  std::string file;
  std::function<WrittenEdit(const EditableText&)> write;
  /// It is unset if only a trial can tell, as for a knob that chooses among the author's own layouts.
  std::optional<RatedLayout> rating;
  std::vector<Forecast> forecasts;
  std::set<std::pair<std::size_t, std::size_t>> sites;  ///< Those that it covers, each with the number of its use.

  /// It only rewrites the declaration and the subscripts of an array whose every use is understood, so that it can be
  /// checked element by element. Any other edit is checked by the order of the accesses.
  bool rewrites_subscripts = false;
  bool turns_knob = false;           ///< It is a mapping that also sets a padding's knob to 0.
  bool only_lengthens_rows = false;  ///< It raises a knob that is in no index.
  Reach reach;
  ChangedFactor factor;
  std::optional<std::pair<Location, Excerpt>> place;  ///< To show in place of the array's declaration.

  /// If there is a reason, the edit is not written, but its layout may still be given in words.
  void refuse(const std::optional<Refusal>& why);

  bool has_knob() const { return kind == Kind::knob || turns_knob; }
  bool overlaps(const Proposal& other) const;
};

/// All the edits to try for an array, in the order in which to try them. Throws OutOfTime.
std::vector<Proposal> propose_edits(const FixTarget& array, const LayoutSearch& search);

}  // namespace lds
