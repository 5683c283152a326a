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
