#include "analyzer/fix/fix_messages.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <fmt/ranges.h>
#include "analyzer/fix/hints.h"
#include "analyzer/fix/occupancy.h"
#include "analyzer/fix/tile_proposals.h"
#include "model/layout/known_patterns.h"
#include "support/text.h"

namespace lds {
namespace {

constexpr std::size_t kMostEffectsShown = 4;

FixEffect effect_on(const FixTarget::Use& use, std::string layout) {
  const KernelPrediction& kernel = use.launch->prediction;
  return {kernel.name, kernel.architecture, kernel.block, std::move(layout)};
}

FixEffect forecast_effect(const FixTarget& array, const Proposal::Forecast& forecast, std::string layout) {
  const FixTarget::Use& use = array.uses()[forecast.use];
  const KernelPrediction& kernel = use.launch->prediction;
  const std::optional<std::int64_t> dynamic = dynamic_bytes_of(*use.launch);
  const auto state_of = [&](const LayoutCost& cost, std::int64_t extra) {
    const std::int64_t bytes = kernel.static_shared_bytes + dynamic.value_or(0) + extra;
    return FixEffect::State{{cost.cycles, cost.conflicts, cost.excess_sectors},
                            bytes,
                            dynamic ? blocks_per_unit(kernel, *use.target, bytes) : std::nullopt,
                            std::nullopt,
                            dynamic.value_or(0) + (array.is_dynamic() ? extra : 0)};
  };
  FixEffect effect = effect_on(use, std::move(layout));
  effect.before = state_of(forecast.before, 0);
  effect.after = state_of(forecast.after, forecast.extra_bytes);
  return effect;
}

FixEffect computed_effect(const FixTarget& array, std::size_t index, const Layout& layout) {
  const ArrayWorkload& workload = array.workloads()[index];
  const Architecture& target = *array.uses()[index].target;
  return forecast_effect(array,
                         {index, cost_of(workload, target), cost_of(workload, target, layout, false).value(),
                          extra_bytes(layout, workload.shape)},
                         describe(layout, workload.shape));
}

/// Such as "'keys' and 'values' in 'arena'", for the tiles that have conflicts.
std::string subject_of(const FixTarget& array) {
  std::vector<std::string> tiles;
  for (const FixTarget::Use& use : array.uses()) {
    for (const SharedAccess& access : use.launch->prediction.accesses) {
      const auto site = std::ranges::find(use.profile().sites, access.location, &SampledSite::location);
      if (access.weighed.waste() == 0 || access.array_id != use.profile().id || site == use.profile().sites.end())
        continue;
      if (site->tile.empty()) return "'" + array.source().name + "'";
      if (!llvm::is_contained(tiles, "'" + site->tile + "'")) tiles.push_back("'" + site->tile + "'");
    }
  }
  return fmt::format("{}'{}'",
                     array.is_dynamic() && !tiles.empty() ? list_in_words(tiles, kMostEffectsShown) + " in " : "",
                     array.source().name);
}

std::string occupancy_in(const FixEffect& effect) {
  const auto& [before, after] = std::tie(effect.before, effect.after);
  const bool has_registers = before.register_use && after.register_use;
  const bool registers_change = has_registers && before.register_use->registers != after.register_use->registers;
  std::string words;
  if (registers_change)
    words = fmt::format("; registers go from {} to {}", before.register_use->registers, after.register_use->registers);
  if (!before.blocks_per_unit || !after.blocks_per_unit) return words;
  const char* proviso = has_registers ? "" : "registers aside, ";
  if (before.blocks_per_unit != after.blocks_per_unit)
    return words +
           fmt::format("; {}blocks per CU go from {} to {}", proviso, *before.blocks_per_unit, *after.blocks_per_unit);
  if (registers_change || after.shared_bytes != before.shared_bytes)
    words += fmt::format("; {}blocks per CU stay at {}", proviso, *after.blocks_per_unit);
  return words;
}

std::string growth_of(const std::vector<FixEffect>& effects) {
  const auto growth = [](const FixEffect& effect) { return effect.after.shared_bytes - effect.before.shared_bytes; };
  const auto [least, most] = std::ranges::minmax(effects, {}, growth);
  if (growth(most) <= 0 && (growth(least) == 0 || growth(least) != growth(most))) return "no more memory";
  return fmt::format("{}{:+} bytes", growth(least) == growth(most) ? "" : "up to ", growth(most));
}

std::string gain_of(const std::vector<FixEffect>& effects) {
  double before = 0;
  double after = 0;
  for (const FixEffect& effect : effects) {
    before += effect.before.cycles.waste();
    after += effect.after.cycles.waste();
  }
  return after == 0 ? "" : fmt::format("{:.0f}%", std::min((1 - (after / before)) * 100, 99.0));
}

/// What a gain is a share of.
std::string_view waste_of(const std::vector<FixEffect>& effects) {
  const auto splits = [](const FixEffect& effect) { return effect.before.cycles.excess_sectors > 0; };
  return llvm::any_of(effects, splits) ? "the conflicts and split sectors" : "the conflicts";
}

void add_effect_lines(Fix& fix, bool names_layouts) {
  std::multimap<double, std::string, std::greater<>> by_gain;
  for (const FixEffect& effect : fix.effects) {
    const auto& [before, after] = std::tie(effect.before, effect.after);
    if (before.cycles.price() == after.cycles.price() && before.blocks_per_unit == after.blocks_per_unit) continue;
    std::string line = fix.effects.size() > 1 || names_layouts
                           ? fmt::format("{} on {}: ", shortened(effect.kernel), effect.architecture)
                           : "";
    if (names_layouts) line += effect.layout + "; ";
    line +=
        fmt::format("'{}' goes from {} cycles to {}", fix.array, grouped(before.cycles.all), grouped(after.cycles.all));
    if (before.cycles.excess_sectors != after.cycles.excess_sectors) {
      line += fmt::format(", and its copies fetch {} fewer sectors",
                          grouped(before.cycles.excess_sectors - after.cycles.excess_sectors));
    }
    line += occupancy_in(effect);
    if (!llvm::is_contained(llvm::make_second_range(by_gain), line))
      by_gain.emplace(before.cycles.all - after.cycles.all, line);
  }
  llvm::append_range(fix.details, llvm::make_second_range(by_gain));
  if (fix.details.size() <= kMostEffectsShown) return;
  fix.details.resize(kMostEffectsShown);
  fix.details.push_back(fmt::format("and {} more", by_gain.size() - kMostEffectsShown));
}

bool misaligns_bulk_copy(const LayoutCase& each, const Layout& layout) {
  return each.target->vendor == Vendor::nvidia && llvm::any_of(each.workload->runs, [&](const ContiguousRun& run) {
           return run.bytes > kLineBytes &&
                  (offset_in(layout, each.workload->shape, run.offset) - run.offset) % kLineBytes != 0;
         });
}

Fix start(const FixTarget& array, Fix::Kind kind) {
  const ArraySource& source = array.source();
  return {.kind = kind,
          .array = source.name,
          .location = source.location,
          .excerpt = source.excerpt,
          .declaration = source.location};
}

void add_hints(const FixTarget& array, const Layout& layout, Fix& fix) {
  fix.hints = find_hints(array, layout);
  for (const Hint& hint : fix.hints) fix.details.push_back(hint.message);
}

void name_pattern(std::span<const LayoutCase> cases, Fix& fix) {
  for (const LayoutCase& each : cases) {
    const std::optional<KnownPattern> pattern = recognise_pattern(each);
    if (!pattern) continue;
    fix.pattern = pattern->name;
    fix.details.push_back(fmt::format("this is {}: {}", pattern->name, pattern->cure));
    return;
  }
}

std::string description_of(std::span<const Proposal> proposals) {
  return fmt::format("{}", fmt::join(llvm::map_range(proposals, std::mem_fn(&Proposal::description)), ", and "));
}

/// Points at the knob or the extent that changes, or else at the tile. That is always in the file that is edited.
void show_change(const FixTarget& array, const TriedEdit& edit, Fix& fix) {
  const std::string& replacement = edit.parts.front().replacement;
  if (const auto& place = edit.proposals.front().place) {
    std::tie(fix.location, fix.excerpt) = *place;
    fix.replacement = replacement;
    // Scripts apply the edits to the file of this place.
    if (fix.location.file != fix.declaration.file) fix.declaration = fix.location;
    return;
  }
  const SourceSpan& extent = array.source().extent.span;
  const unsigned begin = extent.start.second - 1;
  if (replacement.empty() || !llvm::StringRef(fix.excerpt.line).substr(begin).starts_with(extent.text)) return;
  fix.declaration.column = fix.location.column = extent.start.second;
  fix.excerpt = {fix.excerpt.line, begin, static_cast<unsigned>(begin + extent.text.size())};
  fix.replacement = replacement;
}

void add_effects(const FixTarget& array, const TriedEdit& edit, Fix& fix) {
  for (const auto& [index, use] : llvm::enumerate(array.uses())) {
    if (!edit.trials.contains(use.launch)) continue;
    const LaunchTrial& trial = edit.trials.at(use.launch);
    const ArrayId& id = use.profile().id;
    const ArrayShape& shape = array.workloads()[index].shape;
    const std::optional<RatedLayout>& rated = edit.proposals.front().rating;
    FixEffect& effect = fix.effects.emplace_back(effect_on(
        use, edit.rewrites_subscripts() ? describe(rated.value().layout, shape) : description_of(edit.proposals)));
    effect.before = trial.state_before(id);
    effect.after = trial.state_after(id);
    if (!trial.is_alone && !array.is_dynamic())
      effect.after.shared_bytes =
          effect.before.shared_bytes +
          (edit.rewrites_subscripts() ? extra_bytes(rated.value().layout, shape) : trial.growth_of(id));
    if (trial.after->prediction.name != effect.kernel)
      fix.renamed_kernels[effect.kernel] = trial.after->prediction.name;
    if (fix.effects.size() > 1) continue;
    llvm::copy_if(trial.before->accesses, std::back_inserter(fix.accesses_before),
                  [&](const SharedAccess& access) { return access.array_id == id; });
    llvm::copy_if(trial.after->prediction.accesses, std::back_inserter(fix.accesses_after),
                  [&](const SharedAccess& access) { return access.array_id == trial.id_after(id); });
  }
}

}  // namespace

Fix offer_edit(const FixTarget& array, const TriedEdit& edit) {
  Fix fix = start(array, Fix::Kind::edit);
  add_effects(array, edit, fix);
  const bool frees_kernels = llvm::all_of(llvm::make_second_range(edit.trials), [](const LaunchTrial& trial) {
    return trial.is_alone && trial.before == &trial.original->prediction &&
           trial.after->prediction.totals.conflict_cycles == Count() && trial.state_after().cycles.waste() == 0;
  });
  const std::string share = gain_of(fix.effects);
  const bool leaves_out_data = llvm::any_of(array.workloads(), std::mem_fn(&ArrayWorkload::leaves_out_data));
  std::string gain =
      share.empty() ? fmt::format("leaves no {}conflict on {}", leaves_out_data ? "certain " : "", subject_of(array))
                    : fmt::format("takes away {} of {} on {}", share, waste_of(fix.effects), subject_of(array));
  if (frees_kernels && !array.is_dynamic())
    gain = edit.trials.size() == 1 ? "leaves no conflict in this kernel" : "leaves no conflict in these launches";
  fix.message = fmt::format("{} ({}); that {}", fix.effects.front().layout, growth_of(fix.effects), gain);
  add_effect_lines(fix, false);
  if (!edit.launch_edits.empty())
    fix.details.emplace_back("the edit also raises the dynamic shared memory that the launch asks for");
  if (edit.proposals.front().kind == Proposal::Kind::mapping &&
      array.uses().front().launch->prediction.instruction_source == InstructionSource::ptxas_model)
    fix.details.emplace_back(
        "the new index arithmetic may take more registers; --confirm finds out whether that costs a block");
  if (edit.proposals.front().kind == Proposal::Kind::mapping) name_pattern(array.cases(), fix);
  llvm::append_range(fix.details, describe_unused_padding(array));
  if (!share.empty() && edit.rewrites_subscripts()) add_hints(array, edit.proposals.front().rating.value().layout, fix);
  fix.file = edit.file();
  fix.edits = edit.edits();
  show_change(array, edit, fix);
  return fix;
}

Fix advise_in_words(const FixTarget& array, const LayoutAdvice& advice) {
  Fix fix = start(array, Fix::Kind::layout);
  const std::vector<LayoutCase> cases = array.cases();
  fix.refusal = advice.refusal;
  const std::optional<Layout>& layout = advice.common;
  if (!advice.for_tiles.empty()) {
    for (const Proposal& proposal : advice.for_tiles) {
      for (const Proposal::Forecast& forecast : proposal.forecasts)
        fix.effects.push_back(forecast_effect(array, forecast, proposal.description));
    }
    const std::string gain = gain_of(fix.effects);
    fix.message = fmt::format("{}; that would take away {} of {} there", description_of(advice.for_tiles),
                              gain.empty() ? "all" : gain, waste_of(fix.effects));
  } else if (layout) {
    for (std::size_t index = 0; index < cases.size(); ++index)
      fix.effects.push_back(computed_effect(array, index, *layout));
    const std::string gain = gain_of(fix.effects);
    fix.message =
        fmt::format("{} ({}); that would take away {} of {} on '{}'", fix.effects.front().layout,
                    array.is_dynamic() && layout->pad != 0 ? "with more bytes at the launch" : growth_of(fix.effects),
                    gain.empty() ? "all" : gain, waste_of(fix.effects), fix.array);
  } else if (!advice.by_use.empty()) {
    for (const auto& [index, own] : advice.by_use) fix.effects.push_back(computed_effect(array, index, own));
    fix.message =
        fmt::format("no one layout of '{}' suits all the kernels that have it, but each could have its own", fix.array);
  } else {
    fix.kind = Fix::Kind::none;
    fix.message = fmt::format("no padding or swizzle is offered for {}: {}", subject_of(array), describe(*fix.refusal));
  }
  add_effect_lines(fix, !layout && advice.for_tiles.size() != 1);
  llvm::append_range(fix.details, describe_unused_padding(array));
  add_hints(array, {}, fix);
  if (fix.kind == Fix::Kind::none && !fix.hints.empty())
    std::swap(fix.message, *llvm::find(fix.details, fix.hints.front().message));
  if (fix.kind == Fix::Kind::layout) {
    if (llvm::any_of(array.workloads(), std::mem_fn(&ArrayWorkload::leaves_out_data)))
      fix.details.emplace_back("these figures leave out the accesses whose addresses are not known");
    if (layout && llvm::any_of(cases, [&](const LayoutCase& each) { return misaligns_bulk_copy(each, *layout); }))
      fix.details.emplace_back("it misaligns the bulk copies, which can then take twice as long, so time both layouts");
    fix.details.push_back("--fix leaves this to you: " + describe(*fix.refusal));
  }
  name_pattern(cases, fix);
  return fix;
}

}  // namespace lds
