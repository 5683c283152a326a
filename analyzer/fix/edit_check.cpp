#include "analyzer/fix/edit_check.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>

#include "analyzer/fix/occupancy.h"
#include "support/text.h"

namespace lds {
namespace {

using enum Refusal::Kind;

/// The means for data come from draws, and are no more exact than this.
constexpr double kNoise = 1.03;
constexpr double kRounding = 1e-9;

double mean_ways_for_data(const KernelPrediction& kernel) {
  double most = 0;
  for (const SharedAccess& access : kernel.accesses) most = std::max(most, access.expected ? access.expected->ways : 0);
  return most;
}

auto count_unknown(const KernelPrediction& kernel) {
  return std::ranges::count_if(kernel.accesses, [](const SharedAccess& access) { return !access.ways.is_exact(); });
}

auto misaligned_copies(const LaunchResult& launch) {
  return llvm::count_if(launch.findings, [](const LaunchFinding& found) {
    return found.finding.code == FindingCode::misaligned_bulk_copy;
  });
}

std::string launch_of(const KernelPrediction& kernel) {
  return fmt::format("'{}' on {}", shortened(kernel.name), kernel.architecture);
}

Refusal refusal_for_more_cycles(const KernelPrediction& kernel, double was, double is) {
  return {.kind = more_cycles, .subject = launch_of(kernel), .detail = grouped(was) + " cycles to " + grouped(is)};
}

std::optional<Refusal> refusal_if_worse(const KernelPrediction& before, const KernelPrediction& after) {
  const std::string launch = launch_of(before);
  if (after.totals.certainty > before.totals.certainty || after.totals.certainty == Certainty::unknown ||
      after.assumptions.size() > before.assumptions.size() ||
      after.totals.leaves_out.size() > before.totals.leaves_out.size() ||
      (count_unknown(before) == 0 && count_unknown(after) != 0)) {
    return Refusal{before.totals.certainty == Certainty::unknown ? analysis_incomplete : less_certain, launch};
  }
  const double was = weighed_cycles(before).all;
  const double is = weighed_cycles(after).all;
  if (is > was * (1 + kRounding)) return refusal_for_more_cycles(before, was, is);
  if (weighed_cycles(after).excess_sectors > weighed_cycles(before).excess_sectors * (1 + kRounding))
    return Refusal{splits_copy, launch};
  if (after.totals.all_cycles().high > before.totals.all_cycles().high ||
      mean_ways_for_data(after) > mean_ways_for_data(before) * kNoise)
    return Refusal{may_get_worse, launch};
  return std::nullopt;
}

bool reaches_same_elements(const ArrayProfile& before, const ArrayProfile& after, const ArrayShape& shape,
                           const Layout& layout) {
  if (before.as_written.size() != after.as_written.size()) return false;
  for (std::size_t i = 0; i < before.as_written.size(); ++i) {
    if (!before.as_written[i].is_known) continue;
    auto expected = before.as_written[i].offsets_and_lanes;
    for (auto& [offset, lane] : expected) offset = static_cast<std::int32_t>(offset_in(layout, shape, offset));
    std::ranges::sort(expected);
    if (!after.as_written[i].is_known || expected != after.as_written[i].offsets_and_lanes) return false;
  }
  return true;
}

/// Whether the instructions are a guess at what nvcc merges. An edit that maps the indices must not rest on that: on an
/// H100, nvcc has merged through `i + (i >> 5) * 4` and through an XOR in some kernels, and not in others.
bool guesses_merging(const FixTarget::Use& use) {
  return use.launch->prediction.instruction_source == InstructionSource::ptxas_model;
}

/// The accesses that are wider than an element.
auto wide_accesses(const FixTarget::Use& use, const KernelPrediction& kernel) {
  return llvm::make_filter_range(kernel.accesses, [&use](const SharedAccess& access) {
    return access.array_id == use.profile().id &&
           std::cmp_greater(access.bytes, use.profile().workload.shape.element_bytes);
  });
}

bool has_merged_accesses(const FixTarget& array, std::size_t index, const Proposal& proposal) {
  const FixTarget::Use& use = array.uses()[index];
  if (!proposal.rewrites_subscripts) {
    return llvm::any_of(use.profile().workload.samples, [&](const AccessSample& sample) {
      const bool is_plain = sample.shape.operation == Operation::load || sample.shape.operation == Operation::store;
      return is_plain && proposal.sites.contains({index, sample.site}) && sample.written_bytes != 0 &&
             sample.shape.bytes > sample.written_bytes;
    });
  }
  return llvm::any_of(wide_accesses(use, use.launch->prediction), [&](const SharedAccess& access) {
    return array.source().element_lines.contains(access.calls.written_at(access.location).line) ||
           std::cmp_greater(access.bytes, array.source().whole_bytes);
  });
}

std::optional<Refusal> refusal_by_orders(LaunchTrial& trial) {
  const AccessOrder& before = *trial.original->checked_order();
  const AccessOrder* after = trial.after->checked_order();
  const std::string kernel = shortened(trial.before->name);
  if (after == nullptr || after->scope != before.scope) return Refusal{order_unknown, kernel};
  const OrderMatch match = compare_orders(before, *after);
  if (match == OrderMatch::changes_more || trial.after->prediction.grid != trial.before->grid)
    return Refusal{changes_more, kernel};
  if (match == OrderMatch::other_data) return Refusal{other_data, kernel};
  const AccessOrder* any_before = trial.original->order_of_any_launch();
  const AccessOrder* any_after = trial.after->order_of_any_launch();
  trial.is_one_to_one = any_before != nullptr && any_after != nullptr &&
                        compare_orders(*any_before, *any_after) == OrderMatch::one_to_one;
  return std::nullopt;
}

std::optional<Refusal> refusal_of_rewrite(const FixTarget& array, std::size_t index, const Layout& layout,
                                          const LaunchResult& after) {
  const FixTarget::Use& use = array.uses()[index];
  const ArrayProfile* twin = after.profile_of(use.profile().id);
  if (twin == nullptr || !reaches_same_elements(use.profile(), *twin, array.workloads()[index].shape, layout))
    return Refusal{other_elements};
  // Edits move lines, so the merged accesses of the later analysis can only be counted.
  const auto count_wide = [&](const KernelPrediction& kernel) { return llvm::range_size(wide_accesses(use, kernel)); };
  if (layout.changes_indices() && after.prediction.instruction_source == InstructionSource::ptxas_model &&
      count_wide(after.prediction) > count_wide(use.launch->prediction))
    return Refusal{rests_on_merging};
  return std::nullopt;
}

}  // namespace

std::optional<Refusal> refusal_of_proposal(const FixTarget& array, const Proposal& proposal) {
  for (const auto& [index, use] : llvm::enumerate(array.uses())) {
    const KernelPrediction& kernel = use.launch->prediction;
    if (proposal.kind == Proposal::Kind::mapping && guesses_merging(use) && has_merged_accesses(array, index, proposal))
      return Refusal{rests_on_merging};
    if (proposal.rewrites_subscripts || !proposal.reach.kernels.contains(kernel.symbol)) continue;
    const auto is_lost = [&](const AccessOrder::Array& each) { return each.id == use.profile().id && !each.is_known; };
    if (use.launch->orders.empty() || llvm::any_of(use.launch->checked_order()->arrays, is_lost))
      return Refusal{order_unknown, shortened(kernel.name)};
    // The order does not show what a tensor map or a descriptor reads.
    if (use.profile().workload.runs.contains({}))
      return Refusal{must_stay_contiguous, use.profile().workload.kept_whole_by};
  }
  return std::nullopt;
}

std::optional<Refusal> refusal_for_launches(TriedEdit& edit) {
  for (LaunchTrial& trial : llvm::make_second_range(edit.trials)) {
    if (trial.after == nullptr) return Refusal{trial_failed, shortened(trial.before->name)};
    if (!edit.rewrites_subscripts()) {
      if (std::optional<Refusal> refusal = refusal_by_orders(trial)) return refusal;
    }
  }
  for (const LaunchTrial& trial : llvm::make_second_range(edit.trials)) {
    if (std::optional<Refusal> refusal = refusal_if_worse(*trial.before, trial.after->prediction)) return refusal;
    if (misaligned_copies(*trial.after) > misaligned_copies(*trial.original))
      return Refusal{misaligns_copy, launch_of(*trial.before)};
  }
  return std::nullopt;
}

std::optional<Refusal> refusal_for_array(const FixTarget& array, const TriedEdit& edit) {
  bool gains = false;
  for (const auto& [index, use] : llvm::enumerate(array.uses())) {
    if (!edit.trials.contains(use.launch)) continue;
    const LaunchTrial& trial = edit.trials.at(use.launch);
    if (edit.rewrites_subscripts()) {
      if (std::optional<Refusal> refusal =
              refusal_of_rewrite(array, index, edit.proposals.front().rating.value().layout, *trial.after))
        return refusal;
    }
    const std::optional<ArrayId> own = trial.is_alone ? std::nullopt : std::optional(use.profile().id);
    const double was = trial.state_before(own).cycles.price();
    const double is = trial.state_after(own).cycles.price();
    if (is > was * (1 + kRounding)) return refusal_for_more_cycles(*trial.before, was, is);
    gains |= is < was;
  }
  return gains ? std::nullopt : std::optional(Refusal{no_gain});
}

std::optional<Refusal> make_room_at_launches(const FixTarget& array, const EditableText& text, TriedEdit& edit) {
  EditBuilder builder(text);
  for (auto& [launch, trial] : edit.trials) {
    const std::int64_t needed = trial.greater_dynamic_need().value_or(0);
    const std::optional<std::int64_t> given = trial.after->prediction.dynamic_shared_bytes;
    if (given && given < trial.before->dynamic_shared_bytes && !trial.after->orders.empty() &&
        trial.after->checked_order()->dynamic_bytes() > *given)
      return Refusal{launch_size_unknown};
    if (needed <= given.value_or(0)) continue;
    // The host's code names the knob, most likely to work out that size.
    if (!given && edit.reach().other_use &&
        llvm::all_of(edit.proposals, [](const Proposal& each) { return each.kind == Proposal::Kind::knob; }))
      continue;
    const auto use = std::ranges::find(array.uses(), launch, &FixTarget::Use::launch);
    if (!given || use == array.uses().end() || use->profile().tiles.launch_sizes.empty())
      return Refusal{launch_size_unknown};
    const TileMap& map = use->profile().tiles;
    trial.new_dynamic_bytes =
        grow_launches(map, *given, needed, edit.proposals.size() == 1 ? edit.proposals.front().factor : ChangedFactor(),
                      text, builder);

    // Past this limit, NVIDIA needs the size in cudaFuncSetAttribute too.
    const std::int64_t limit = trial.target->max_static_shared_bytes - trial.after->prediction.static_shared_bytes;
    const bool follows = *given > limit && llvm::all_of(map.launch_sizes, std::mem_fn(&SizeText::is_variable));
    if (*trial.new_dynamic_bytes > limit && !follows) return Refusal{launch_size_unknown};
    if (llvm::any_of(map.launch_sizes, [&](const SizeText& size) { return size.whole.file != edit.file(); }))
      return Refusal{several_files};
  }
  const WrittenEdit written = builder.finish();
  if (written.refusal || overlap(written.edits, edit.edits())) return Refusal{launch_size_unknown};
  edit.launch_edits = written.edits;
  for (const LaunchTrial& trial : llvm::make_second_range(edit.trials)) {
    if (trial.state_after().blocks_per_unit == 0 && trial.state_before().blocks_per_unit != 0)
      return Refusal{trial_failed, shortened(trial.before->name)};
  }
  return std::nullopt;
}

std::optional<Caveat> cost_of(const TriedEdit& edit) {
  for (const LaunchTrial& trial : llvm::make_second_range(edit.trials)) {
    const FixEffect::State before = trial.state_before();
    const FixEffect::State after = trial.state_after();
    const bool has_registers = before.register_use && after.register_use;
    if (has_registers && after.register_use->scratch_bytes > before.register_use->scratch_bytes)
      return Caveat{Caveat::Kind::spills,
                    std::to_string(after.register_use->scratch_bytes - before.register_use->scratch_bytes)};
    if (!before.blocks_per_unit || !after.blocks_per_unit || *after.blocks_per_unit >= *before.blocks_per_unit)
      continue;
    const bool is_for_registers = has_registers && blocks_per_unit(trial.after->prediction, *trial.target,
                                                                   before.shared_bytes) < before.blocks_per_unit;
    const std::string cause = is_for_registers
                                  ? fmt::format("it takes {} registers and not {}", after.register_use->registers,
                                                before.register_use->registers)
                                  : fmt::format("it takes {} more bytes", after.shared_bytes - before.shared_bytes);
    return Caveat{Caveat::Kind::costs_block,
                  fmt::format("{}, so that a compute unit of {} holds {} and not {}", cause, trial.target->name,
                              counted(*after.blocks_per_unit, "block"), *before.blocks_per_unit)};
  }
  return std::nullopt;
}

}  // namespace lds
