#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/prediction/location.h"

namespace lds {

/// Why an edit that has passed its trial is still not shown to be safe, and so what the user must check.
/// fix/edit_safety.cpp has the argument that each kind is a gap in.
struct Caveat {
  enum class Kind : std::uint8_t {
    index_may_overrun,
    vector_may_straddle,
    settable_macro,
    conditional_code,
    pasted_name,
    dropped_term,
    unseen_includer,
    other_includer,
    unoptimised_size,
    neighbour_alignment,
    checked_for_one_launch,
    other_use,
    unanalysed_kernel,
    launch_size,
    costs_block,
    spills,
  };

  Kind kind = Kind::index_may_overrun;
  std::string subject;  ///< The macro, file or array that it is about, if its sentence names one.
  Location place;       ///< Of the code that it is about, if its sentence names one.
};

std::string_view name_of(Caveat::Kind kind);

/// A clause that follows "check that".
std::string describe(const Caveat& caveat);

}  // namespace lds
