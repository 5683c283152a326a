#include "analyzer/core/refusal.h"

#include <fmt/format.h>

#include "support/wording.h"

namespace lds {
namespace {

Wording wording_of(Refusal::Kind kind) {
  using enum Refusal::Kind;
  switch (kind) {
    case dynamic_size: return {"dynamic-size", "its size is set at the launch"};
    case library_array: return {"library-array", "it is a library's"};
    case struct_variable:
      return {"struct-variable", "it is a struct, here taken as an array of words, and other code may use its type"};
    case declared_indirectly:
      return {"declared-indirectly", "it is declared through a macro or an alias, which other code may share"};
    case global_in_header:
      return {"global-in-header", "it is declared in a header and outside any function, so other files may use it"};
    case ambiguous_macro: return {"ambiguous-macro", "it is used through '{subject}', which has several definitions"};
    case generic_vector_view:
      return {"generic-vector-view",
              "it is viewed as vectors, whose alignment other files' instances of this header's template could lose"};
    case unanalysed_user: return {"unanalysed-user", "'{subject}' uses it too, and was not analysed"};
    case size_taken: return {"size-taken", "at line {line} it has its size taken"};
    case cast_to_view: return {"cast-to-view", "at line {line} it is cast to a view that depends on the layout"};
    case escapes_to_callee: return {"escapes-to-callee", "at line {line} it escapes as a pointer to '{subject}'"};
    case escapes: return {"escapes", "at line {line} it escapes as a pointer"};
    case indexed_by_macro:
      return {"indexed-by-macro", "at line {line} it is indexed by a macro, which other code may share"};
    case unusual_subscript:
      return {"unusual-subscript", "at line {line} it is indexed in a way that cannot be rewritten"};
    case passed_too_far: return {"passed-too-far", "at line {line} it is passed on too far to follow"};
    case kept_in_object: return {"kept-in-object", "at line {line} it is kept in an object"};
    case pointer_arithmetic:
      return {
          "pointer-arithmetic",
          "at line {line} it is viewed through a pointer that moves on from one element, which depends on the layout"};
    case pointer_changes:
      return {"pointer-changes",
              "at line {line} it is viewed through a pointer that changes, which depends on the layout"};
    case address_used: return {"address-used", "at line {line} it has its address kept or compared"};
    case address_cast: return {"address-cast", "at line {line} it has its address cast to '{subject}'"};
    case address_stored: return {"address-stored", "at line {line} it has its address kept in '{subject}'"};
    case address_in_assembly:
      return {"address-in-assembly", "at line {line} it has its address passed to inline assembly"};
    case unaligned_view:
      return {"unaligned-view",
              "at line {line} it is viewed as '{subject}', which spans several elements and is no aligned vector"};
    case unknown_callee: return {"unknown-callee", "at line {line} it is passed to a function that is not known"};
    case variadic_argument: return {"variadic-argument", "at line {line} it is passed to '{subject}'"};
    case opaque_callee:
      return {"opaque-callee", "at line {line} it is passed to '{subject}', which cannot be followed"};
    case callee_reaches_further:
      return {"callee-reaches-further",
              "at line {line} it is passed to '{subject}', which may reach other elements from it"};
    case alias_in_inactive_code:
      return {"alias-in-inactive-code",
              "from line {line} on '{subject}' leads into it, and is used in code that this build leaves out"};
    case returned_indirectly:
      return {"returned-indirectly", "at line {line} it is returned by '{subject}', whose address is taken"};
    case address_lost: return {"address-lost", "at line {line} its address goes where it cannot be followed"};
    case bypasses_tensor:
      return {"bypasses-tensor",
              "at line {line} it is accessed without its tensor, and that access would have to be swizzled too"};
    case several_files: return {"several-files", "the edit would have to change several files"};
    case several_offsets:
      return {"several-offsets",
              "at line {line} its address is made of several offsets, so there is no one index to map"};
    case use_in_inactive_code:
      return {"use-in-inactive-code", "line {line} names it in code that no kernel here is compiled with"};
    case flat_view: return {"flat-view", "line {line} may use its first row as a flat view of it all"};
    case ranks_differ: return {"ranks-differ", "its instances differ in their number of dimensions"};
    case file_excluded: return {"file-excluded", "the config excludes its file"};
    case file_not_named: return {"file-not-named", "its file was not named"};
    case unseen_instances:
      return {"unseen-instances", "{subject} may have other instances of this template; lint the files together"};
    case out_of_time:
      return {"out-of-time",
              "the time for the search ran out; raise --max-seconds, of which --fix and --diff keep half or more to "
              "check their edits"};
    case text_changed: return {"text-changed", "line {line} is not as it was analysed"};
    case beside_knob:
      return {"beside-knob",
              "'{subject}' sets the layout already, and a second layout on top would still leave conflicts"};
    case too_many_subscripts:
      return {"too-many-subscripts",
              "it would add arithmetic to {detail} subscripts, and save only {subject} of their cycles"};
    case already_mapped:
      return {"already-mapped",
              "an earlier fix has mapped its indices, and a second mapping on top would be hard to read"};
    case size_test_needed:
      return {"size-test-needed",
              "a swizzle would have to test its size at each use, where those names may mean something else"};
    case overlaps_other_edit: return {"overlaps-other-edit", "the edit for another array changes the same text"};
    case index_has_side_effects:
      return {"index-has-side-effects",
              "an index has side effects, and would have to be evaluated twice or in another order"};
    case old_standard:
      return {"old-standard", "the new indices need a lambda of C++14, and the flags name an older standard"};
    case rests_on_merging:
      return {"rests-on-merging",
              "it cannot be told whether nvcc would merge the accesses through a mapped index; use --confirm, or write "
              "them as vectors"};
    case trial_failed:
      return {"trial-failed", "with the edit, '{subject}' does not compile, fit or come through the analysis"};
    case other_elements:
      return {"other-elements",
              "with the edit, an access is not seen to reach the same elements; an index may run past its row"};
    case analysis_incomplete:
      return {"analysis-incomplete", "with the edit, the analysis of {subject} is too incomplete to tell"};
    case less_certain: return {"less-certain", "with the edit, the analysis of {subject} is less certain"};
    case more_cycles: return {"more-cycles", "with the edit, {subject} goes from {detail}"};
    case misaligns_copy: return {"misaligns-copy", "with the edit, a bulk copy in {subject} would be misaligned"};
    case may_get_worse:
      return {"may-get-worse", "with the edit, {subject} may get worse, as the data or the arguments decide"};
    case no_gain: return {"no-gain", "with the edit, the compiler's instructions take no fewer cycles"};
    case launch_size_unknown:
      return {"launch-size-unknown",
              "the edit needs more dynamic shared memory, and the size at the launch could not be raised to match"};
    case order_unknown:
      return {"order-unknown", "the accesses of '{subject}' cannot all be followed, so an edit could not be checked"};
    case other_data: return {"other-data", "with the edit, a read in '{subject}' would not get the same data"};
    case changes_more: return {"changes-more", "the edit would change more of '{subject}' than its shared addresses"};
    case nearly_doubles: return {"nearly-doubles", "it would add more than half to the array"};
    case changes_type: return {"changes-type", "it changes the array's type"};
    case not_writable: return {"not-writable", "it could not be written as an edit"};
    case beside_dynamic_memory:
      return {"beside-dynamic-memory",
              "the launch asks for more shared memory, so there may be no room for the array to grow"};
    case instances_disagree: return {"instances-disagree", "any one edit would make some instance worse"};
    case no_room: return {"no-room", "there is not enough shared memory left to {subject}"};
    case conflict_between_arrays:
      return {"conflict-between-arrays",
              "its lanes conflict with those of another array, which the same instruction accesses"};
    case addresses_unknown:
      return {"addresses-unknown", "the addresses that conflict are not known well enough to try one"};
    case must_stay_contiguous:
      return {"must-stay-contiguous",
              "{subject} needs its bytes in one piece, and each layout that was found would break them up; pad only "
              "between such pieces, or change which element goes where as the array is filled"};
    case splits_copy: return {"splits-copy", "with the edit, the copies of {subject} fetch more sectors"};
    case moves_neighbour:
      return {"moves-neighbour",
              "the padding that helps would misalign '{subject}'; declare that `alignas({detail})` first"};
    case no_layout_helps: break;
  }
  return {"no-layout-helps",
          "none that was tried takes away a fifth of its conflicts without harm to another access, instance or "
          "architecture"};
}

}  // namespace

std::string_view name_of(Refusal::Kind kind) { return wording_of(kind).name; }

std::string describe(const Refusal& refusal) {
  return fmt::format(fmt::runtime(wording_of(refusal.kind).sentence), fmt::arg("subject", refusal.subject),
                     fmt::arg("line", refusal.line), fmt::arg("detail", refusal.detail));
}

}  // namespace lds
