#include "analyzer/core/caveat.h"

#include <fmt/format.h>

#include "support/wording.h"

namespace lds {
namespace {

Wording wording_of(Caveat::Kind kind) {
  using enum Caveat::Kind;
  switch (kind) {
    case index_may_overrun:
      return {"index-may-overrun",
              "the index at {place} stays within its row, whatever the arguments and the data are"};
    case vector_may_straddle: return {"vector-may-straddle", "no vector that is read or written spans two rows"};
    case settable_macro:
      return {"settable-macro", "it is right for every definition that a build may give '{subject}'"};
    case conditional_code:
      return {"conditional-code", "it is also right when `{subject}` at {place} comes out otherwise"};
    case pasted_name:
      return {"pasted-name", "no build can change what the names mean that '{subject}' pastes together"};
    case dropped_term:
      return {"dropped-term", "the part of each row that '{subject}' adds is only padding, and not a halo"};
    case unseen_includer:
      return {"unseen-includer", "it suits {subject}, which includes this file and was not wholly analysed with it"};
    case other_includer: return {"other-includer", "it suits {subject}, in which the array has another type or use"};
    case unoptimised_size:
      return {"unoptimised-size",
              "no build keeps all of the kernel's arrays, as one with -G does; they would take {subject} bytes"};
    case checked_for_one_launch:
      return {"checked-for-one-launch",
              "other arguments and other blocks reach the array in the same way; lds-lint has followed the first block "
              "of each launch, in which every read still gets the same data"};
    case other_use: return {"other-use", "it suits {place}, which also depends on what is edited"};
    case unanalysed_kernel:
      return {"unanalysed-kernel", "it suits '{subject}', which compiles the edited code too and was not checked"};
    case launch_size:
      return {"launch-size",
              "every launch of the kernel, in any file, asks for enough dynamic shared memory; this one needs "
              "{subject} bytes"};
    case costs_block: return {"costs-block", "the kernel gets faster, since {subject}"};
    case spills: return {"spills", "the kernel gets faster, since it spills {subject} more bytes of registers"};
    case neighbour_alignment: break;
  }
  return {"neighbour-alignment", "'{subject}', which may move, needs no more alignment than it declares"};
}

}  // namespace

std::string_view name_of(Caveat::Kind kind) { return wording_of(kind).name; }

std::string describe(const Caveat& caveat) {
  return fmt::format(fmt::runtime(wording_of(caveat.kind).sentence), fmt::arg("subject", caveat.subject),
                     fmt::arg("place", fmt::format("{}:{}", caveat.place.file, caveat.place.line)));
}

}  // namespace lds
