#include "analyzer/fix/tile_proposals.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <bit>

#include "analyzer/fix/edit_writer.h"
#include "analyzer/fix/knob_proposals.h"
#include "analyzer/fix/objections.h"
#include "analyzer/project/source_file.h"
#include "support/text.h"

namespace lds {
namespace {

using enum Proposal::Kind;
/// The same swizzle, for an index in which rows of `row` elements lie end to end.
Layout flattened(Layout layout, std::int64_t row) {
  for (XorTerm& term : layout.terms) {
    if (std::exchange(term.of_row, false)) term.shift += std::countr_zero(static_cast<std::uint64_t>(row));
  }
  layout.drops_padding = false;
  return layout;
}

/// A tile that seems never to be written has had its stores taken for another's, and a layout would not allow for them.
bool is_written(const TileWorkload* part) {
  return !part->workload.runs.empty() || llvm::any_of(part->workload.samples, [](const AccessSample& sample) {
    return sample.shape.kind() != AccessKind::load;
  });
}

class Proposer {
 public:
  Proposer(const FixTarget& array, const LayoutSearch& search) : array_(array), tiles_(array, search) {}

  std::vector<Proposal> propose() {
    proposals_ = propose_alternatives(tiles_);
    for (const Parts& parts : tiles_.by_pitch()) {
      if (waste_of(parts) == 0) continue;
      if (std::optional<Proposal> knobs = propose_knobs(tiles_, parts)) proposals_.push_back(std::move(*knobs));
      propose_pitch(parts);
      propose_swizzle_for_padding(parts);
    }
    propose_mappings(tiles_.by_tile());
    for (const Parts& parts : tiles_.by_tensor()) propose_tensor_swizzle(parts);
    return std::move(proposals_);
  }

 private:
  Proposal& add(Proposal::Kind kind, const Parts& parts, const RatedLayout& rated, std::string file) {
    const TileWorkload* first = parts.front();
    Proposal& proposal = proposals_.emplace_back(Proposal{.kind = kind,
                                                          .description = tiles_.describe_for(first, rated.layout),
                                                          .file = std::move(file),
                                                          .rating = rated});
    cover(parts, rated.layout, proposal);
    for (const TileWorkload* part : parts) proposal.reach.join(tiles_.tile_of(part).reach);
    if (first->tile != 0) proposal.place = {tiles_.tile_of(first).location, tiles_.tile_of(first).excerpt};
    if (proposal.file != tiles_.tile_of(first).declaration.file && !proposal.file.empty())
      proposal.place = {{shortest_path(proposal.file)}, {}};
    return proposal;
  }

  void propose_pitch(const Parts& parts) {
    const TileWorkload* first = parts.front();
    const Pitch& pitch = tiles_.pitch_of(first);
    const TileMap& map = tiles_.map_of(first);
    if (!array_.source().refusal && !array_.workloads().front().shape.is_flat())
      return;  // Its subscripts are rewritten.
    if (const SizeText::Factor* padded = padded_factor_of(map, pitch)) {
      propose_declared_padding(parts, *padded);
      return;
    }
    const std::optional<RatedLayout> rated =
        tiles_.best_for(parts, {.grows = array_.may_grow_tiles(), .changes_indices = false});
    if (!rated) return;
    Proposal& proposal = add(padding, parts, *rated, pitch.phrase.file);
    const std::int64_t pad = rated->layout.pad;
    proposal.factor = {pitch.phrase.span.text, fmt::format("({} + {})", pitch.phrase.span.text, pad),
                       1 + (static_cast<double>(pad * pitch.unit) / static_cast<double>(pitch.bytes))};
    proposal.write =
        std::bind_front(write_pitch, std::cref(map), std::cref(pitch), pad, tiles_.splitters()[first->use].places());
  }

  void propose_declared_padding(const Parts& parts, const SizeText::Factor& padded) {
    const Pitch& pitch = tiles_.pitch_of(parts.front());
    const TileMap& map = tiles_.map_of(parts.front());
    const std::int64_t pad =
        (padded.product_bytes / parts.front()->workload.shape.extents.front() - pitch.bytes) / pitch.unit;
    const std::optional<RatedLayout> rated =
        pad > 0 ? tiles_.best_for(parts, {.changes_indices = false, .choices = {{.pad = pad}}}) : std::nullopt;
    if (!rated) return;
    Proposal& proposal = add(knob, parts, *rated, pitch.phrase.file);
    proposal.rating->costs_block = false;
    proposal.description = fmt::format("use the padding{} that is declared, with a pitch of {}",
                                       tiles_.of_tile(parts.front()), padded.span.text);
    proposal.write = [&map, &pitch, &padded](const EditableText& text) {
      EditBuilder edit(text);
      replace_pitch(map, pitch, padded.span.text, Precedence::operand, edit);
      return edit.finish();
    };
  }

  static void write_mapping(const Tile& tile, const std::string& kernel, const Layout& layout, const EditableText& text,
                            EditBuilder& edit) {
    if (const std::optional<Refusal>& why = tile.refusal ? tile.refusal : tile.index_refusal) edit.refuse(*why);
    if (tile.indices.empty()) edit.refuse({Refusal::Kind::not_writable});
    map_indices({tile.name, tile.indices, tile.first_function, kernel}, layout, text, edit);
  }

  /// A flat tile whose padding does not work, or splits its copies, goes back to rows of a power of two.
  void propose_swizzle_for_padding(const Parts& padded) {
    const Pitch& pitch = tiles_.pitch_of(padded.front());
    const Tile& tile = tiles_.tile_of(padded.front());
    const auto row = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(pitch.bytes / pitch.unit)));
    const std::int64_t padding = (pitch.bytes / pitch.unit) - row;
    const auto [turned, gain] = tiles_.best_knob_of(padded.front());
    const bool has_knob = turned != nullptr && padding % gain == 0 && turned->value * gain >= padding &&
                          turned->definition.file == tile.declaration.file;
    if (tile.has_rows || padding == 0 || tile.unit != pitch.unit ||
        (!has_knob && (pitch.first_addend_end == 0 || pitch.padding != padding)))
      return;
    Parts parts;
    for (const TileWorkload* part : padded) {
      if (has_knob && (tiles_.best_knob_of(part).first == nullptr ||
                       key_of(tiles_.best_knob_of(part).first->definition) != key_of(turned->definition)))
        return;
      if (tiles_.pitch_of(part).bytes != pitch.bytes ||
          used_part_of_row(part->workload, pitch.bytes) > row * pitch.unit)
        return;
      TileWorkload& copy = tiles_.copy_of(part);
      copy.workload.shape.padding = padding;
      parts.push_back(&copy);
    }
    const std::optional<RatedLayout> rated =
        tiles_.best_for(parts, {.grows = false}, std::mem_fn(&Layout::drops_padding));
    if (!rated) return;
    Proposal& proposal = add(mapping, parts, *rated, tile.declaration.file);
    proposal.turns_knob = has_knob;
    if (has_knob) proposal.reach.join(turned->reach);
    proposal.write = [&map = tiles_.map_of(parts.front()), &pitch, &tile, kernel = array_.kernel_name(),
                      layout = flattened(rated->layout, row), turned = has_knob ? turned : nullptr,
                      step = has_knob ? -padding / gain : 0](const EditableText& text) {
      EditBuilder edit(text);
      if (turned != nullptr) {
        set_knob(*turned, stepped_definition(*turned, step, text), edit);
        edit.show("");
      } else {
        const std::string unpadded = pitch.phrase.span.text.substr(0, pitch.first_addend_end);
        replace_pitch(map, pitch, unpadded,
                      unpadded.find_first_of("+-*/") == std::string::npos ? Precedence::operand : Precedence::sum,
                      edit);
      }
      write_mapping(tile, kernel, layout, text, edit);
      return edit.finish();
    };
  }

  /// Tiles of one function that get the same swizzle share one helper, but each is also proposed by itself.
  void propose_mappings(const std::map<ArrayDeclaration, Parts>& by_tile) {
    std::vector<std::pair<const Parts*, RatedLayout>> found;
    for (const Parts& parts : llvm::make_second_range(by_tile)) {
      const Tile& tile = tiles_.tile_of(parts.front());
      if (!array_.source().refusal || tile.has_rows || waste_of(parts) == 0 || !llvm::all_of(parts, is_written))
        continue;
      const bool grows = parts.front()->tile == 0 && tile.extent && array_.may_grow_tiles();
      if (const auto rated =
              tiles_.best_for(parts, {.grows = grows}, [&](const Layout& layout) { return grows || layout.pad == 0; }))
        found.emplace_back(&parts, *rated);
    }
    const auto is_like_first = [&](const auto& each) {
      const Tile& tile = tiles_.tile_of(each.first->front());
      const Tile& first = tiles_.tile_of(found.front().first->front());
      return each.second.layout == found.front().second.layout && each.second.layout.pad == 0 && !tile.refusal &&
             !tile.index_refusal && !tile.indices.empty() && tile.declaration.file == first.declaration.file &&
             tile.first_function && first.first_function && tile.first_function->start == first.first_function->start;
    };
    if (found.size() > 1 && llvm::all_of(found, is_like_first)) propose_common_mapping(found);
    for (const auto& [parts, rated] : found) propose_mapping(*parts, rated);
  }

  void propose_common_mapping(std::span<const std::pair<const Parts*, RatedLayout>> found) {
    const Tile& first = tiles_.tile_of(found.front().first->front());
    const Layout& layout = found.front().second.layout;
    FlatIndices common{array_.source().name,
                       {},
                       first.first_function,
                       array_.kernel_name(),
                       fmt::format("each tile of '{}'", array_.source().name)};
    Parts all;
    std::vector<std::string> names;
    for (const Parts* parts : llvm::make_first_range(found)) {
      llvm::append_range(all, *parts);
      llvm::append_range(common.indices, tiles_.tile_of(parts->front()).indices);
      names.push_back("'" + tiles_.tile_of(parts->front()).name + "'");
    }
    Proposal& proposal = add(mapping, all, found.front().second, first.declaration.file);
    proposal.description =
        fmt::format("swizzle the indices of {}: [i{}]", list_in_words(names), index_suffix(layout, "", "i"));
    proposal.write = [common, layout](const EditableText& text) {
      EditBuilder edit(text);
      map_indices(common, layout, text, edit);
      return edit.finish();
    };
    proposal.refuse(objection_to_mapping(cases_of(all), layout, common.indices.size()));
  }

  void propose_mapping(const Parts& parts, const RatedLayout& rated) {
    const Tile& tile = tiles_.tile_of(parts.front());
    Proposal& proposal = add(mapping, parts, rated, tile.declaration.file);
    proposal.write = [&tile, kernel = array_.kernel_name(), layout = rated.layout,
                      elements = parts.front()->workload.shape.elements()](const EditableText& text) {
      EditBuilder edit(text);
      write_mapping(tile, kernel, layout, text, edit);
      if (layout.pad != 0) {
        const Phrase& old = tile.extent.value().whole;
        edit.replace(old.span, extent_with_gaps({old.span, old.precedence, llvm::none_of(old.span.text, llvm::isAlpha)},
                                                elements, layout, text));
      }
      return edit.finish();
    };
    proposal.refuse(objection_to_mapping(cases_of(parts), rated.layout, tile.indices.size()));
  }

  /// A swizzle undoes itself, so the search starts from the tensor without the one that it has.
  void propose_tensor_swizzle(const Parts& swizzled) {
    const TensorLayout& tensor = tiles_.tile_of(swizzled.front()).tensor.value();
    if (waste_of(swizzled) == 0) return;
    Parts parts;
    for (const TileWorkload* part : swizzled) {
      TileWorkload& plain = tiles_.copy_of(part);
      for (AccessSample& sample : plain.workload.samples) {
        for (std::int32_t& offset : sample.offsets)
          offset = tensor.swizzle ? offset_in(tensor.swizzle->layout(), plain.workload.shape, offset) : offset;
      }
      parts.push_back(&plain);
    }
    const std::optional<RatedLayout> rated = tiles_.best_for(parts, {.choices = cute_swizzles()});
    if (!rated || (tensor.swizzle && rated->layout == tensor.swizzle->layout())) return;
    Proposal& proposal = add(knob, parts, *rated, tensor.definition.value_or(Phrase()).file);
    for (const auto& [part, forecast] : llvm::zip_equal(swizzled, proposal.forecasts)) {
      proposal.reach.join(tiles_.tile_of(part).tensor.value().reach);
      forecast.before = cost_of(part->workload, *part->target);
    }
    if (tensor.definition && proposal.file != tiles_.tile_of(parts.front()).declaration.file)
      std::tie(proposal.place->first.line, proposal.place->first.column) = tensor.definition->span.start;
    const CuteSwizzle swizzle = CuteSwizzle::of(rated->layout);
    proposal.description =
        tensor.swizzle ? fmt::format("give the layout{} `Swizzle<{}>` in place of `Swizzle<{}>`",
                                     tiles_.of_tile(parts.front()), swizzle.arguments(), tensor.swizzle->arguments())
                       : fmt::format("swizzle the layout{}: `composition(Swizzle<{}>{{}}, layout)`",
                                     tiles_.of_tile(parts.front()), swizzle.arguments());
    proposal.write = std::bind_front(write_tensor_swizzle, std::cref(tensor), swizzle);
    proposal.refuse(tiles_.tile_of(parts.front()).refusal);
  }

  const FixTarget& array_;
  TileParts tiles_;
  std::vector<Proposal> proposals_;
};

}  // namespace

std::vector<Proposal> propose_tile_edits(const FixTarget& array, const LayoutSearch& search) {
  return Proposer(array, search).propose();
}

std::vector<std::string> describe_unused_padding(const FixTarget& array) {
  std::vector<std::string> sentences;
  const TileSplitter splitter(array, 0);
  for (const auto& [index, pitch] : llvm::enumerate(splitter.map().pitches)) {
    const SizeText::Factor* padded = padded_factor_of(splitter.map(), pitch);
    if (padded == nullptr || !splitter.of_pitch(index)) continue;
    sentences.push_back(fmt::format("the padding is not used: '{}' has room for rows of {}, but its indices step by {}",
                                    splitter.map().tiles[pitch.tile].name, padded->span.text, pitch.phrase.span.text));
  }
  return sentences;
}

}  // namespace lds
