#pragma once

#include <optional>

#include "analyzer/fix/tried_edit.h"

namespace lds {

/// Why a proposal cannot be offered, if that shows without a compile.
std::optional<Refusal> refusal_of_proposal(const FixTarget& array, const Proposal& proposal);

/// What the trials have against an edit, judging by each launch as a whole. If other arrays' edits were tried with it,
/// the fault may be theirs. It notes in the trials how well their orders match.
std::optional<Refusal> refusal_for_launches(TriedEdit& edit);

/// What they have against it, judging by the array's own accesses. The edit must have passed the other check.
std::optional<Refusal> refusal_for_array(const FixTarget& array, const TriedEdit& edit);

/// Edits the size at the launches if a dynamic array has outgrown that, or says why that cannot be done.
std::optional<Refusal> make_room_at_launches(const FixTarget& array, const EditableText& text, TriedEdit& edit);

/// A block or registers that the edit costs.
std::optional<Caveat> cost_of(const TriedEdit& edit);

}  // namespace lds
