#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace lds {

/// Why an array gets no edit. A new reason is a kind here, its sentence in refusal.cpp, and the code that
/// detects it, which is as a rule in the file that its group names.
struct Refusal {
  enum class Kind : std::uint8_t {
    // What the declaration is (frontend/arrays/array_survey.cpp).
    dynamic_size,
    library_array,
    struct_variable,
    declared_indirectly,
    global_in_header,
    ambiguous_macro,
    generic_vector_view,
    unanalysed_user,
    // How the array is named (frontend/arrays/array_survey.cpp).
    size_taken,
    cast_to_view,
    escapes_to_callee,
    escapes,
    indexed_by_macro,
    unusual_subscript,
    // What becomes of an element (frontend/arrays/escape_analysis.cpp).
    passed_too_far,
    kept_in_object,
    pointer_arithmetic,
    pointer_changes,
    address_used,
    address_cast,
    address_stored,
    address_in_assembly,
    unaligned_view,
    unknown_callee,
    variadic_argument,
    opaque_callee,
    callee_reaches_further,
    alias_in_inactive_code,
    returned_indirectly,
    // How its address travels (frontend/tiles/).
    address_lost,
    several_files,
    several_offsets,
    bypasses_tensor,
    // What all its instances show together (fix/fix_target.cpp).
    use_in_inactive_code,
    flat_view,
    ranks_differ,
    // What this run may change (driver/fix_search.cpp).
    file_excluded,
    file_not_named,
    unseen_instances,
    out_of_time,
    // What a maintainer would not commit (fix/objections.cpp).
    beside_knob,
    too_many_subscripts,
    // Writing the edit (fix/edit_writer.cpp).
    text_changed,
    already_mapped,
    size_test_needed,
    overlaps_other_edit,
    index_has_side_effects,
    old_standard,
    // Checking the edit (fix/edit_check.cpp).
    rests_on_merging,
    trial_failed,
    other_elements,
    analysis_incomplete,
    less_certain,
    more_cycles,
    may_get_worse,
    misaligns_copy,
    no_gain,
    launch_size_unknown,
    // Comparing the order of the accesses (fix/order_check.cpp).
    order_unknown,
    other_data,
    changes_more,
    // Choosing the layout (fix/layout_advice.cpp).
    changes_type,
    not_writable,
    beside_dynamic_memory,
    instances_disagree,
    no_room,
    nearly_doubles,
    addresses_unknown,
    must_stay_contiguous,
    splits_copy,
    moves_neighbour,
    conflict_between_arrays,
    no_layout_helps,
  };

  Kind kind = Kind::no_layout_helps;
  std::string subject;  ///< The function, macro, type or kernel that it is about, if its sentence names one.
  unsigned line = 0;    ///< Of the use that it is about, if it is about one.
  std::string detail;
};

std::string_view name_of(Refusal::Kind kind);

/// A clause such as "at line 12 it has its size taken".
std::string describe(const Refusal& refusal);

}  // namespace lds
