#include "analyzer/fix/knob_proposals.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include "support/text.h"

namespace lds {
namespace {

Proposal alternative(const Knob& knob, const std::string& definition) {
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

/// The pads that a knob can give, the smallest first. It may also take away what no access needs.
LayoutConstraints pads_for(const TileParts& tiles, const Parts& parts) {
  const auto [knob, gain] = tiles.best_knob_of(parts.front());
  std::int64_t unused = knob->value * gain;
  for (const TileWorkload* part : parts) {
    const Pitch& pitch = tiles.pitch_of(part);
    unused = std::min(unused, (pitch.bytes - used_part_of_row(part->workload, pitch.bytes)) / pitch.unit);
  }
  LayoutConstraints constraints{.changes_indices = false};
  for (std::int64_t pad = gain; pad == gain || pad * tiles.pitch_of(parts.front()).unit < kLineBytes; pad += gain) {
    if (pad <= unused) constraints.choices.push_back({.pad = -pad});
    constraints.choices.push_back({.pad = pad});
  }
  return constraints;
}

}  // namespace

std::vector<Proposal> propose_alternatives(const TileParts& tiles) {
  const FixTarget& array = tiles.array();
  std::vector<Proposal> proposals;
  std::map<std::pair<TextKey, std::string>, std::size_t> numbers;
  for (const auto& [use, splitter] : llvm::enumerate(tiles.splitters())) {
    if (cost_of(array.workloads()[use], *array.uses()[use].target).waste() == 0) continue;
    for (const Knob& knob : splitter.map().knobs) {
      for (const std::string& text : knob.alternatives) {
        const auto [entry, is_new] = numbers.try_emplace({key_of(knob.definition), text}, proposals.size());
        if (is_new) proposals.push_back(alternative(knob, text));
        proposals[entry->second].reach.join(knob.reach);
        for (std::size_t site = 0; site < array.uses()[use].profile().sites.size(); ++site)
          proposals[entry->second].sites.emplace(use, site);
      }
    }
  }
  return proposals;
}

std::optional<Proposal> propose_knobs(const TileParts& tiles, const Parts& all) {
  std::map<TextKey, Parts> by_knob;
  for (const TileWorkload* part : all) {
    const Knob* knob = tiles.best_knob_of(part).first;
    by_knob[knob != nullptr ? key_of(knob->definition) : TextKey()].push_back(part);
  }
  Proposal proposal{.rating = RatedLayout(), .only_lengthens_rows = true};
  std::vector<std::pair<const Knob*, std::int64_t>> steps;
  std::vector<std::string> settings;
  const auto wasteful = llvm::count_if(llvm::make_second_range(by_knob), waste_of);
  for (const Parts& parts : llvm::make_filter_range(llvm::make_second_range(by_knob), waste_of)) {
    const auto [knob, gain] = tiles.best_knob_of(parts.front());
    const bool is_usable = knob != nullptr && (steps.empty() || knob->definition.file == proposal.file);
    const std::optional<RatedLayout> rated = is_usable ? tiles.best_for(parts, pads_for(tiles, parts)) : std::nullopt;
    proposal.rating->is_free &= rated && rated->is_free;
    if (!rated) continue;
    const std::int64_t value = knob->value + (rated->layout.pad / gain);
    if (steps.empty()) {
      const auto bytes = static_cast<double>(tiles.pitch_of(parts.front()).bytes);
      proposal.file = knob->definition.file;
      proposal.place = {knob->location, knob->excerpt};
      const std::string& old = knob->definition.span.text;
      const bool is_number = llvm::all_of(old, llvm::isDigit) || knob->definition.precedence == Precedence::looser;
      proposal.factor = {old, is_number ? std::to_string(value) : fmt::format("({} + {})", old, value - knob->value),
                         1 + (static_cast<double>(rated->layout.pad * tiles.pitch_of(parts.front()).unit) / bytes)};
      proposal.description =
          fmt::format("set '{}' to {}, to {}", knob->name, value, tiles.describe_for(parts.front(), rated->layout));
    }
    steps.emplace_back(knob, rated->layout.pad / gain);
    settings.push_back(fmt::format("{} at line {}", value, knob->location.line));
    proposal.rating->gain += rated->gain / static_cast<double>(wasteful);
    proposal.rating->costs_block |= rated->costs_block;
    proposal.only_lengthens_rows &= !knob->is_in_indices && rated->layout.pad > 0;
    for (const TileWorkload* part : parts) proposal.reach.join(tiles.best_knob_of(part).first->reach);
    cover(parts, rated->layout, proposal);
  }
  if (steps.empty()) return std::nullopt;
  if (steps.size() > 1)
    proposal.description = fmt::format("set '{}' to {}", steps.front().first->name, list_in_words(settings));
  proposal.write = [steps](const EditableText& text) {
    EditBuilder edit(text);
    for (const auto& [knob, step] : llvm::reverse(steps)) set_knob(*knob, stepped_definition(*knob, step, text), edit);
    return edit.finish();
  };
  return proposal;
}

}  // namespace lds
