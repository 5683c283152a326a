#include "analyzer/fix/tile_proposals.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <bit>
#include <deque>

#include "analyzer/fix/edit_writer.h"
#include "analyzer/fix/tile_workload.h"
#include "analyzer/project/source_file.h"
#include "support/text.h"

namespace lds {
namespace {

using enum Proposal::Kind;
using Parts = std::vector<const TileWorkload*>;

/// Tells a piece of text from all others, whichever instance it was met in.
using TextKey = std::pair<std::string, PhysicalLocation>;
TextKey key_of(const Phrase& phrase) { return {phrase.file, phrase.span.start}; }

double waste_of(const Parts& parts) {
  double waste = 0;
  for (const TileWorkload* part : parts) waste += cost_of(part->workload, *part->target).waste();
  return waste;
}

/// The same swizzle, for an index in which rows of `row` elements lie end to end.
Layout flattened(Layout layout, std::int64_t row) {
  for (XorTerm& term : layout.terms) {
    if (std::exchange(term.of_row, false)) term.shift += std::countr_zero(static_cast<std::uint64_t>(row));
  }
  layout.drops_padding = false;
  return layout;
}

class Proposer {
 public:
  Proposer(const FixTarget& array, const LayoutSearch& search) : array_(array), search_(search) {
    for (std::size_t use = 0; use < array.uses().size(); ++use) splitters_.emplace_back(array, use);
  }

  std::vector<Proposal> propose() {
    std::map<ArrayDeclaration, Parts> by_tile;
    std::map<TextKey, Parts> by_tensor;
    std::map<std::tuple<ArrayDeclaration, TextKey, std::string>, Parts> by_pitch;
    for (const TileSplitter& splitter : splitters_) {
      const TileMap& map = splitter.map();
      for (const std::size_t tile : llvm::make_first_range(splitter.places())) {
        const std::optional<TensorLayout>& tensor = map.tiles[tile].tensor;
        (tensor ? by_tensor[key_of(tensor->definition.value_or(
                      Phrase{array_.uses()[&splitter - splitters_.data()].launch->prediction.name}))]
                : by_tile[map.tiles[tile].declaration])
            .push_back(&parts_.emplace_back(splitter.of_tile(tile)));
      }
      for (const auto& [index, pitch] : llvm::enumerate(map.pitches)) {
        std::optional<TileWorkload> part = splitter.of_pitch(index);
        if (!part) continue;
        pitches_[&parts_.emplace_back(std::move(*part))] = &pitch;
        by_pitch[{map.tiles[pitch.tile].declaration, key_of(pitch.phrase),
                  pitch.phrase.file.empty() ? std::to_string(index) : ""}]
            .push_back(&parts_.back());
      }
    }
    propose_alternatives();
    for (const Parts& parts : llvm::make_second_range(by_pitch)) {
      if (waste_of(parts) == 0) continue;
      propose_knobs(parts);
      propose_pitch(parts);
      propose_swizzle_for_padding(parts);
    }
    propose_mappings(by_tile);
    for (const Parts& parts : llvm::make_second_range(by_tensor)) propose_tensor_swizzle(parts);
    return std::move(proposals_);
  }

 private:
  const TileMap& map_of(const TileWorkload* part) const { return splitters_[part->use].map(); }
  const Tile& tile_of(const TileWorkload* part) const { return map_of(part).tiles[part->tile]; }

  /// Such as " of 'keys'", unless the tile is the array itself.
  std::string of_tile(const TileWorkload* part) const {
    std::string name = part->tile != 0 ? tile_of(part).name : "";
    for (const std::size_t site : part->sites) {
      if (name.empty() && tile_of(part).tensor) name = array_.uses()[part->use].profile().sites[site].tile;
    }
    return name.empty() ? "" : fmt::format(" of '{}'", name);
  }

  std::string describe_for(const TileWorkload* part, const Layout& layout) const {
    std::string words = describe(layout, part->workload.shape);
    const std::size_t at = layout.changes_indices() ? words.find(':') : words.find(" by ");
    return words.insert(at, of_tile(part));
  }

  std::optional<RatedLayout> best_for(const Parts& parts, LayoutConstraints constraints,
                                      llvm::function_ref<bool(const Layout&)> is_wanted = {}) const {
    constraints.splits_fields = false;
    const auto cases = llvm::map_to_vector(parts, std::mem_fn(&TileWorkload::as_case));
    // A pitch keeps each access as it is written, but the compiler may merge fewer of them.
    constraints.splits_accesses = !constraints.changes_indices;
    for (const TileWorkload* part : parts) {
      for (const AccessSample& sample : part->workload.samples) {
        if (std::has_single_bit(sample.written_bytes) && sample.written_bytes > part->workload.shape.element_bytes)
          constraints.whole_bytes =
              std::max<std::int64_t>(constraints.whole_bytes, std::min(sample.written_bytes, sample.shape.bytes));
      }
    }
    for (const RatedLayout& rated : search_(cases, constraints)) {
      if (!rated.nearly_doubles() && (!is_wanted || is_wanted(rated.layout))) return rated;
    }
    return std::nullopt;
  }

  /// Adds the accesses that a proposal covers, and what the layout would do to them.
  void cover(const Parts& parts, const Layout& layout, Proposal& proposal) const {
    for (const TileWorkload* part : parts) {
      for (const std::size_t site : part->sites) proposal.sites.emplace(part->use, site);
      const LayoutCost before = cost_of(part->workload, *part->target);
      proposal.forecasts.push_back({part->use, before,
                                    cost_of(part->workload, *part->target, layout, /*may_split=*/true).value_or(before),
                                    extra_bytes(layout, part->workload.shape)});
    }
  }

  Proposal& add(Proposal::Kind kind, const Parts& parts, const RatedLayout& rated, std::string file) {
    const TileWorkload* first = parts.front();
    Proposal& proposal = proposals_.emplace_back(Proposal{
        .kind = kind, .description = describe_for(first, rated.layout), .file = std::move(file), .rating = rated});
    cover(parts, rated.layout, proposal);
    for (const TileWorkload* part : parts) proposal.reach.join(tile_of(part).reach);
    if (first->tile != 0) proposal.place = {tile_of(first).location, tile_of(first).excerpt};
    if (proposal.file != tile_of(first).declaration.file && !proposal.file.empty())
      proposal.place = {{shortest_path(proposal.file)}, {}};
    return proposal;
  }

  void propose_alternatives() {
    std::map<std::pair<TextKey, std::string>, std::size_t> numbers;
    for (const auto& [use, splitter] : llvm::enumerate(splitters_)) {
      if (cost_of(array_.workloads()[use], *array_.uses()[use].target).waste() == 0) continue;
      for (const Knob& knob : splitter.map().knobs) {
        for (const std::string& text : knob.alternatives) {
          const auto [entry, is_new] = numbers.try_emplace({key_of(knob.definition), text}, proposals_.size());
          if (is_new) proposals_.push_back(alternative(knob, text));
          proposals_[entry->second].reach.join(knob.reach);
          for (std::size_t site = 0; site < array_.uses()[use].profile().sites.size(); ++site)
            proposals_[entry->second].sites.emplace(use, site);
        }
      }
    }
  }

  static Proposal alternative(const Knob& knob, const std::string& definition) {
    const auto write = [&knob, definition](const EditableText& text) {
      EditBuilder edit(text);
      set_knob(knob, definition, edit);
      return edit.finish();
    };
    return {.description = fmt::format("set '{}' to {}", knob.name, definition),
            .file = knob.definition.file,
            .write = write,
            .place = {{knob.location, knob.excerpt}}};
  }

  /// The one that is most like a padding: a plain number, and the smallest of those. Null if the pitch has none.
  std::pair<const Knob*, std::int64_t> best_knob_of(const TileWorkload* part) const {
    const Pitch& pitch = *pitches_.at(part);
    const auto rank_of = [&](const auto& entry) {
      const Knob& knob = map_of(part).knobs[entry.first];
      return std::tuple(entry.second, !llvm::isDigit(knob.definition.span.text.front()), knob.value);
    };
    const auto best = std::ranges::min_element(pitch.knobs, {}, rank_of);
    return best != pitch.knobs.end() ? std::pair(&map_of(part).knobs[best->first], best->second / pitch.unit)
                                     : std::pair<const Knob*, std::int64_t>();
  }

  /// The pads that a knob can give, the smallest first. It may also take away what no access needs.
  LayoutConstraints pads_for(const Parts& parts) const {
    const auto [knob, gain] = best_knob_of(parts.front());
    std::int64_t unused = knob->value * gain;
    for (const TileWorkload* part : parts) {
      const Pitch& pitch = *pitches_.at(part);
      unused = std::min(unused, (pitch.bytes - used_part_of_row(part->workload, pitch.bytes)) / pitch.unit);
    }
    LayoutConstraints constraints{.changes_indices = false};
    for (std::int64_t pad = gain; pad == gain || pad * pitches_.at(parts.front())->unit < kLineBytes; pad += gain) {
      if (pad <= unused) constraints.choices.push_back({.pad = -pad});
      constraints.choices.push_back({.pad = pad});
    }
    return constraints;
  }

  /// A template argument is a knob of its own at each launch, and each of those may get another value.
  void propose_knobs(const Parts& all) {
    std::map<TextKey, Parts> by_knob;
    for (const TileWorkload* part : all) {
      const Knob* knob = best_knob_of(part).first;
      by_knob[knob != nullptr ? key_of(knob->definition) : TextKey()].push_back(part);
    }
    Proposal proposal{.rating = RatedLayout(), .only_lengthens_rows = true};
    std::vector<std::pair<const Knob*, std::int64_t>> steps;
    std::vector<std::string> settings;
    const auto wasteful = llvm::count_if(llvm::make_second_range(by_knob), waste_of);
    for (const Parts& parts : llvm::make_filter_range(llvm::make_second_range(by_knob), waste_of)) {
      const auto [knob, gain] = best_knob_of(parts.front());
      const bool is_usable = knob != nullptr && (steps.empty() || knob->definition.file == proposal.file);
      const std::optional<RatedLayout> rated = is_usable ? best_for(parts, pads_for(parts)) : std::nullopt;
      proposal.rating->is_free &= rated && rated->is_free;
      if (!rated) continue;
      const std::int64_t value = knob->value + (rated->layout.pad / gain);
      if (steps.empty()) {
        const auto bytes = static_cast<double>(pitches_.at(parts.front())->bytes);
        proposal.file = knob->definition.file;
        proposal.place = {knob->location, knob->excerpt};
        proposal.factor = {knob->definition.span.text, std::to_string(value),
                           1 + (static_cast<double>(rated->layout.pad * pitches_.at(parts.front())->unit) / bytes)};
        proposal.description =
            fmt::format("set '{}' to {}, to {}", knob->name, value, describe_for(parts.front(), rated->layout));
      }
      steps.emplace_back(knob, rated->layout.pad / gain);
      settings.push_back(fmt::format("{} at line {}", value, knob->location.line));
      proposal.rating->gain += rated->gain / static_cast<double>(wasteful);
      proposal.rating->costs_block |= rated->costs_block;
      proposal.only_lengthens_rows &= !knob->is_in_indices && rated->layout.pad > 0;
      for (const TileWorkload* part : parts) proposal.reach.join(best_knob_of(part).first->reach);
      cover(parts, rated->layout, proposal);
    }
    if (steps.empty()) return;
    if (steps.size() > 1)
      proposal.description = fmt::format("set '{}' to {}", steps.front().first->name, list_in_words(settings));
    proposal.write = [steps](const EditableText& text) {
      EditBuilder edit(text);
      for (const auto& [knob, step] : llvm::reverse(steps))
        set_knob(*knob, stepped_definition(*knob, step, text), edit);
      return edit.finish();
    };
    proposals_.push_back(std::move(proposal));
  }

  void propose_pitch(const Parts& parts) {
    const TileWorkload* first = parts.front();
    const Pitch& pitch = *pitches_.at(first);
    const TileMap& map = map_of(first);
    if (!array_.source().refusal && !array_.workloads().front().shape.is_flat())
      return;  // Its subscripts are rewritten.
    if (const SizeText::Factor* padded = padded_factor_of(map, pitch)) {
      propose_declared_padding(parts, *padded);
      return;
    }
    const std::optional<RatedLayout> rated =
        best_for(parts, {.grows = array_.may_grow_tiles(), .changes_indices = false});
    if (!rated) return;
    Proposal& proposal = add(padding, parts, *rated, pitch.phrase.file);
    const std::int64_t pad = rated->layout.pad;
    proposal.factor = {pitch.phrase.span.text, fmt::format("({} + {})", pitch.phrase.span.text, pad),
                       1 + (static_cast<double>(pad * pitch.unit) / static_cast<double>(pitch.bytes))};
    proposal.write =
        std::bind_front(write_pitch, std::cref(map), std::cref(pitch), pad, splitters_[first->use].places());
  }

  void propose_declared_padding(const Parts& parts, const SizeText::Factor& padded) {
    const Pitch& pitch = *pitches_.at(parts.front());
    const TileMap& map = map_of(parts.front());
    const std::int64_t pad =
        (padded.product_bytes / parts.front()->workload.shape.extents.front() - pitch.bytes) / pitch.unit;
    const std::optional<RatedLayout> rated =
        pad > 0 ? best_for(parts, {.changes_indices = false, .choices = {{.pad = pad}}}) : std::nullopt;
    if (!rated) return;
    Proposal& proposal = add(knob, parts, *rated, pitch.phrase.file);
    proposal.rating->costs_block = false;
    proposal.description =
        fmt::format("use the padding{} that is declared, with a pitch of {}", of_tile(parts.front()), padded.span.text);
    proposal.write = [&map, &pitch, &padded](const EditableText& text) {
      EditBuilder edit(text);
      replace_pitch(map, pitch, padded.span.text, Precedence::operand, edit);
      return edit.finish();
    };
  }

  static void write_mapping(const Tile& tile, const Layout& layout, const EditableText& text, EditBuilder& edit) {
    if (const std::optional<Refusal>& why = tile.refusal ? tile.refusal : tile.index_refusal) edit.refuse(*why);
    if (tile.indices.empty()) edit.refuse({Refusal::Kind::not_writable});
    map_indices({tile.name, tile.indices, tile.first_function}, layout, text, edit);
  }

  /// A flat tile whose padding does not work, or splits its copies, goes back to rows of a power of two.
  void propose_swizzle_for_padding(const Parts& padded) {
    const Pitch& pitch = *pitches_.at(padded.front());
    const Tile& tile = tile_of(padded.front());
    const auto row = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(pitch.bytes / pitch.unit)));
    const std::int64_t padding = (pitch.bytes / pitch.unit) - row;
    const auto [turned, gain] = best_knob_of(padded.front());
    const bool has_knob = turned != nullptr && padding % gain == 0 && turned->value * gain >= padding &&
                          turned->definition.file == tile.declaration.file;
    if (tile.has_rows || padding == 0 || tile.unit != pitch.unit ||
        (!has_knob && (pitch.first_addend_end == 0 || pitch.padding != padding)))
      return;
    Parts parts;
    for (const TileWorkload* part : padded) {
      if (has_knob && (best_knob_of(part).first == nullptr ||
                       key_of(best_knob_of(part).first->definition) != key_of(turned->definition)))
        return;
      if (pitches_.at(part)->bytes != pitch.bytes || used_part_of_row(part->workload, pitch.bytes) > row * pitch.unit)
        return;
      TileWorkload& copy = parts_.emplace_back(*part);
      copy.workload.shape.padding = padding;
      parts.push_back(&copy);
    }
    const std::optional<RatedLayout> rated = best_for(parts, {.grows = false}, std::mem_fn(&Layout::drops_padding));
    if (!rated) return;
    Proposal& proposal = add(mapping, parts, *rated, tile.declaration.file);
    if (has_knob) proposal.reach.join(turned->reach);
    proposal.write = [&map = map_of(parts.front()), &pitch, &tile, layout = flattened(rated->layout, row),
                      turned = has_knob ? turned : nullptr,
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
      write_mapping(tile, layout, text, edit);
      return edit.finish();
    };
  }

  /// Tiles of one function that get the same swizzle share one helper, but each is also proposed by itself.
  void propose_mappings(const std::map<ArrayDeclaration, Parts>& by_tile) {
    std::vector<std::pair<const Parts*, RatedLayout>> found;
    for (const Parts& parts : llvm::make_second_range(by_tile)) {
      const Tile& tile = tile_of(parts.front());
      if (!array_.source().refusal || tile.has_rows || waste_of(parts) == 0) continue;
      const bool grows = parts.front()->tile == 0 && tile.extent && array_.may_grow_tiles();
      if (const auto rated =
              best_for(parts, {.grows = grows}, [&](const Layout& layout) { return grows || layout.pad == 0; }))
        found.emplace_back(&parts, *rated);
    }
    const auto is_like_first = [&](const auto& each) {
      const Tile& tile = tile_of(each.first->front());
      const Tile& first = tile_of(found.front().first->front());
      return each.second.layout == found.front().second.layout && each.second.layout.pad == 0 && !tile.refusal &&
             !tile.index_refusal && !tile.indices.empty() && tile.declaration.file == first.declaration.file &&
             tile.first_function && first.first_function && tile.first_function->start == first.first_function->start;
    };
    if (found.size() > 1 && llvm::all_of(found, is_like_first)) propose_common_mapping(found);
    for (const auto& [parts, rated] : found) propose_mapping(*parts, rated);
  }

  void propose_common_mapping(std::span<const std::pair<const Parts*, RatedLayout>> found) {
    const Tile& first = tile_of(found.front().first->front());
    const Layout& layout = found.front().second.layout;
    FlatIndices common{
        array_.source().name, {}, first.first_function, fmt::format("each tile of '{}'", array_.source().name)};
    Parts all;
    std::vector<std::string> names;
    for (const Parts* parts : llvm::make_first_range(found)) {
      llvm::append_range(all, *parts);
      llvm::append_range(common.indices, tile_of(parts->front()).indices);
      names.push_back("'" + tile_of(parts->front()).name + "'");
    }
    Proposal& proposal = add(mapping, all, found.front().second, first.declaration.file);
    proposal.description =
        fmt::format("swizzle the indices of {}: [i{}]", list_in_words(names), index_suffix(layout, "", "i"));
    proposal.write = [common, layout](const EditableText& text) {
      EditBuilder edit(text);
      map_indices(common, layout, text, edit);
      return edit.finish();
    };
  }

  void propose_mapping(const Parts& parts, const RatedLayout& rated) {
    const Tile& tile = tile_of(parts.front());
    add(mapping, parts, rated, tile.declaration.file).write =
        [&tile, layout = rated.layout, elements = parts.front()->workload.shape.elements()](const EditableText& text) {
          EditBuilder edit(text);
          write_mapping(tile, layout, text, edit);
          if (layout.pad != 0) {
            const Phrase& old = tile.extent.value().whole;
            edit.replace(old.span,
                         extent_with_gaps({old.span, old.precedence, llvm::none_of(old.span.text, llvm::isAlpha)},
                                          elements, layout, text));
          }
          return edit.finish();
        };
  }

  /// A swizzle undoes itself, so the search starts from the tensor without the one that it has.
  void propose_tensor_swizzle(const Parts& swizzled) {
    const TensorLayout& tensor = tile_of(swizzled.front()).tensor.value();
    if (waste_of(swizzled) == 0) return;
    Parts parts;
    for (const TileWorkload* part : swizzled) {
      TileWorkload& plain = parts_.emplace_back(*part);
      for (AccessSample& sample : plain.workload.samples) {
        for (std::int32_t& offset : sample.offsets)
          offset = tensor.swizzle ? offset_in(tensor.swizzle->layout(), plain.workload.shape, offset) : offset;
      }
      parts.push_back(&plain);
    }
    const std::optional<RatedLayout> rated = best_for(parts, {.choices = cute_swizzles()});
    if (!rated || (tensor.swizzle && rated->layout == tensor.swizzle->layout())) return;
    Proposal& proposal = add(knob, parts, *rated, tensor.definition.value_or(Phrase()).file);
    for (const auto& [part, forecast] : llvm::zip_equal(swizzled, proposal.forecasts)) {
      proposal.reach.join(tile_of(part).tensor.value().reach);
      forecast.before = cost_of(part->workload, *part->target);
    }
    if (tensor.definition && proposal.file != tile_of(parts.front()).declaration.file)
      std::tie(proposal.place->first.line, proposal.place->first.column) = tensor.definition->span.start;
    const CuteSwizzle swizzle = CuteSwizzle::of(rated->layout);
    proposal.description = tensor.swizzle
                               ? fmt::format("give the layout{} `Swizzle<{}>` in place of `Swizzle<{}>`",
                                             of_tile(parts.front()), swizzle.arguments(), tensor.swizzle->arguments())
                               : fmt::format("swizzle the layout{}: `composition(Swizzle<{}>{{}}, layout)`",
                                             of_tile(parts.front()), swizzle.arguments());
    proposal.write = std::bind_front(write_tensor_swizzle, std::cref(tensor), swizzle);
    if (const std::optional<Refusal>& why = tile_of(parts.front()).refusal)
      proposal.write = [why](const EditableText&) { return WrittenEdit{.refusal = why}; };
  }

  const FixTarget& array_;
  const LayoutSearch& search_;
  std::vector<TileSplitter> splitters_;
  std::deque<TileWorkload> parts_;
  std::map<const TileWorkload*, const Pitch*> pitches_;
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
