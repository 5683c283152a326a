#include "analyzer/fix/proposal.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

#include <fmt/format.h>
#include "analyzer/fix/edit_writer.h"
#include "analyzer/fix/objections.h"
#include "analyzer/fix/tile_proposals.h"

namespace lds {
namespace {

/// Trying a layout takes a compile, so only this many are tried for an array.
constexpr std::size_t kMostLayouts = 3;

/// The author's own knob wins if it gains this share of what the best edit does.
constexpr double kEnoughForKnob = 0.8;

bool reaches_unchecked(const FixTarget& array, const Reach& reach) {
  return array.source().refusal && llvm::any_of(llvm::make_first_range(reach.kernels), [&](const std::string& symbol) {
           return llvm::none_of(array.uses(),
                                [&](const FixTarget::Use& use) { return use.launch->prediction.symbol == symbol; });
         });
}

/// Whether `one` makes `other` needless.
bool does_as_well(const Proposal& one, const Proposal& other) {
  const RatedLayout& own = one.rating.value();
  const RatedLayout& rival = other.rating.value();
  const bool is_near = one.kind == Proposal::Kind::knob && !rival.is_free && own.gain >= kEnoughForKnob * rival.gain;
  return own.does_as_well_as(rival) || is_near;
}

/// The whole cost decides: first the conflicts and the split copies that are left, then the blocks on a compute unit,
/// then the bytes, and last the index arithmetic and the size of the edit. But an edit that cannot be checked for all
/// the kernels that it bears on comes after all others.
void put_in_order(const FixTarget& array, std::vector<Proposal>& proposals) {
  std::vector<Proposal> ordered;
  while (!proposals.empty()) {
    const auto rank_of = [&](const Proposal& own) {
      if (!own.rating) return std::tuple(false, false, false, false, -1);
      const bool is_outdone = llvm::any_of(proposals, [&](const Proposal& other) {
        return other.rating && own.overlaps(other) && !does_as_well(own, other);
      });
      return std::tuple(reaches_unchecked(array, own.reach), is_outdone, own.rating->costs_block,
                        own.rating->grows_much() && own.kind != Proposal::Kind::knob, static_cast<int>(own.kind));
    };
    const auto best = std::ranges::min_element(proposals, {}, rank_of);
    ordered.push_back(std::move(*best));
    proposals.erase(best);
  }
  proposals = std::move(ordered);
}

/// The knob of a padding that a swizzle does without.
const Knob* padding_replaced_by(const FixTarget& array, const Layout& layout) {
  const Knob* padding = layout.kind == Layout::Kind::swizzled ? padding_knob_of(array) : nullptr;
  return padding != nullptr && (padding->value == 0 || layout.drops_padding) ? padding : nullptr;
}

Proposal rewrite_of(const FixTarget& array, const RatedLayout& rated, const Knob* padding) {
  const ArrayShape& shape = array.workloads().front().shape;
  const bool turns_knob = padding != nullptr && padding->value != 0;
  Proposal proposal{.kind = rated.layout.changes_indices() ? Proposal::Kind::mapping : Proposal::Kind::padding,
                    .description = describe(rated.layout, shape),
                    .file = array.source().file,
                    .write = std::bind_front(
                        write_edit, ArrayRewrite{array.source(), shape, rated.layout, padding, array.kernel_name()}),
                    .rating = rated,
                    .rewrites_subscripts = !array.source().refusal && !turns_knob,
                    .turns_knob = turns_knob};
  if (turns_knob) {
    Layout swizzle = rated.layout;
    swizzle.drops_padding = false;
    proposal.description = fmt::format("set '{}' to 0 and {}", padding->name, describe(swizzle, shape));
    proposal.reach = padding->reach;
    if (padding->definition.file != proposal.file) proposal.refuse(Refusal{Refusal::Kind::several_files});
  }
  const std::size_t mapped = rated.layout.changes_indices() ? array.source().subscripts.size() : 0;
  proposal.refuse(objection_to_mapping(array.cases(), rated.layout, mapped));
  proposal.refuse(objection_beside_knob(array, rated));
  for (const auto& [index, use] : llvm::enumerate(array.uses())) {
    for (std::size_t site = 0; site < use.profile().sites.size(); ++site) proposal.sites.emplace(index, site);
    if (!use.profile().tiles.tiles.empty()) proposal.reach.join(use.profile().tiles.tiles.front().reach);
  }
  return proposal;
}

/// An array of rows whose elements' addresses are handed on, as to `ldmatrix`, can still have its subscripts swizzled.
bool may_swizzle_unproved(const FixTarget& array) {
  return !array.source().subscripts.empty() && !array.source().index_refusal &&
         llvm::all_of(array.uses(), [&](const FixTarget::Use& use) {
           const std::vector<Tile>& tiles = use.profile().tiles.tiles;
           // The assertion of the row's length might not hold in an instance that is not seen.
           return (array.source().extent.is_literal || tiles.empty() ||
                   !reaches_unchecked(array, tiles.front().reach)) &&
                  tiles.size() == 1 && tiles.front().has_rows && !tiles.front().refusal && !tiles.front().index_refusal;
         });
}

}  // namespace

void Proposal::refuse(const std::optional<Refusal>& why) {
  if (why) write = [why](const EditableText&) { return WrittenEdit{.refusal = why}; };
}

bool Proposal::overlaps(const Proposal& other) const {
  return llvm::any_of(sites, [&](const auto& site) { return other.sites.contains(site); });
}

std::vector<Proposal> propose_edits(const FixTarget& array, const LayoutSearch& search) {
  std::vector<Proposal> proposals = propose_tile_edits(array, search);
  LayoutConstraints constraints = array.constraints();
  if (array.source().refusal)
    constraints = {.grows = false, .splits_fields = false, .whole_bytes = constraints.whole_bytes};
  if (!array.source().refusal || may_swizzle_unproved(array)) {
    std::vector<RatedLayout> layouts = search(array.cases(), constraints);
    std::erase_if(layouts, [&](const RatedLayout& rated) {
      // Gaps within a row whose length has a name would make its extent hard to read.
      const bool is_unreadable =
          rated.layout.run != 0 && !array.workloads().front().shape.is_flat() && !array.source().extent.is_literal;
      return rated.nearly_doubles() || is_unreadable || (array.source().refusal && rated.layout.pad != 0);
    });
    for (const RatedLayout& rated : llvm::ArrayRef(layouts).take_front(kMostLayouts)) {
      const Knob* padding = padding_replaced_by(array, rated.layout);
      proposals.push_back(rewrite_of(array, rated, padding));
      // If the knob cannot be set to 0, the extent may still stop using it, unless it is other kernels' padding too.
      if (proposals.back().turns_knob && padding->reach.kernels.size() == 1)
        proposals.push_back(rewrite_of(array, rated, nullptr));
    }
  }
  put_in_order(array, proposals);
  return proposals;
}

}  // namespace lds
