#include "analyzer/advise/shared_analysis.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <map>

#include "analyzer/lowering/shared_memory.h"

namespace lds {
namespace {

constexpr std::int64_t kValuesTried = 64;

class SharedAnalyser {
 public:
  SharedAnalyser(const KernelView& view, const EvaluationRequest& request) : view_(view), request_(request) {}

  SharedAnalysis analyse() {
    group_instructions();
    const Trace trace = evaluate(view_.lowered(), request_);
    const SharedTallies tallies = tally(trace);
    for (const auto& [row, group] : llvm::zip(result_.accesses, tallies.groups)) {
      row.tally = group;
      fill_in(row);
    }
    Totals& totals = result_.totals;
    std::tie(totals.load_cycles, totals.store_cycles, totals.atomic_cycles) = std::tuple_cat(tallies.cycles_by_kind);
    totals.conflict_cycles = tallies.conflict_cycles;
    note_assumptions(trace);

    if (trace.ending != Ending::complete) {
      give_up(trace);
    } else {
      try_argument_values();
      if (trace.assumed_checks || !complete(request_.launch.grid)) look_beyond_assumptions();
    }
    finish();
    return std::move(result_);
  }

 private:
  SharedTallies tally(const Trace& trace) const {
    return tally_shared(trace, view_.lowered(), group_of_, result_.accesses.size(), view_.target());
  }

  /// The copies that unrolling and inlining made of an access are one row.
  void group_instructions() {
    std::map<std::tuple<Place, std::string, InstructionShape, std::string>, unsigned> rows;
    for (const MemoryInstruction& instruction : view_.lowered().instructions) {
      group_of_.push_back(0);
      if (instruction.space == Space::global) continue;
      const SourceAccess& source = view_.source_of(instruction);
      const auto [entry, is_new] =
          rows.try_emplace({source.place, source.array, instruction.shape, instruction.name}, rows.size());
      group_of_.back() = entry->second;
      if (is_new) {
        result_.accesses.push_back(
            {{source.place, source.array, instruction.shape.kind(), instruction.shape.bytes, instruction.name},
             &source,
             &instruction});
      }
      for (std::size_t i = 1; i < instruction.sources.size(); ++i) {
        const Place& other = view_.source_of(instruction, i).place;
        if (other != source.place) result_.accesses[entry->second].access.merged.insert(other);
      }
    }
  }

  void fill_in(AnalysedAccess& row) const {
    SharedAccess& access = row.access;
    const SharedTally& tally = row.tally;
    access.ways = tally.ways;
    access.cycles = tally.cycles.all;
    access.conflict_cycles = tally.cycles.conflicts;
    if (const BankRule* rule = view_.target().rule_for(row.instruction->shape)) access.evidence = rule->evidence.level;
    if (!tally.runs) return;

    if (tally.unpredicted || is_left_out(*row.instruction, view_.target())) {
      access.ways = access.cycles = access.conflict_cycles = Count::unknown();
      access.certainty = Certainty::unknown;
      access.reason = why_unknown(row);
    } else if (!access.cycles.is_exact() || !access.conflict_cycles.is_exact()) {
      const bool unfollowed = tally.address_doubt.kind == Cause::Kind::unfollowed;
      access.certainty = unfollowed ? Certainty::unknown : Certainty::bounded;
      access.reason = why_bounded(row);
    }
  }

  std::string why_unknown(const AnalysedAccess& row) const {
    const MemoryInstruction& instruction = *row.instruction;
    if (instruction.coverage == Coverage::unfollowed) return "lds-lint cannot follow " + instruction.name;
    if (row.tally.in_unknown_memory)
      return "whether this is in shared memory depends on " + view_.describe(row.tally.address_doubt);
    if (is_left_out(instruction, view_.target()) || view_.target().rule_for(instruction.shape) == nullptr) {
      return fmt::format("there is no bank rule for {} on {}", instruction.name, view_.target().name);
    }
    return fmt::format("the address is not a multiple of {}, as {} needs", instruction.shape.alignment(),
                       instruction.name);
  }

  std::string why_bounded(const AnalysedAccess& row) const {
    const SharedTally& tally = row.tally;
    if (tally.address_doubt) return "the address depends on " + view_.describe(tally.address_doubt);
    if (row.instruction->coverage == Coverage::retried)
      return "it is a compare-and-swap loop, which repeats as the data make it";
    if (tally.repetition_doubt && tally.ways.is_exact())
      return "the number of iterations depends on " + view_.describe(tally.repetition_doubt);
    if (tally.presence_doubt) return "which lanes run it depends on " + view_.describe(tally.presence_doubt);
    return complete(request_.launch.grid) ? "the count is too large to hold" : "it differs from block to block";
  }

  void note_assumptions(const Trace& trace) {
    if (trace.assumed_checks)
      result_.assumptions.push_back("bounds checks that depend on " + view_.describe(trace.assumed_checks) + " pass");
    std::set<std::string> tables;
    for (const llvm::GlobalVariable* table : trace.assumed_tables) tables.insert(name_of(table));
    for (const std::string& table : tables)
      result_.assumptions.push_back(fmt::format("'{}' keeps its initial values", table));
  }

  void give_up(const Trace& trace) {
    result_.ending = trace.ending;
    result_.stopped_at = trace.stopped_at;
    Totals& totals = result_.totals;
    totals.certainty = Certainty::unknown;
    totals.load_cycles = totals.store_cycles = totals.atomic_cycles = totals.conflict_cycles = Count::unknown();
    for (AnalysedAccess& row : result_.accesses) {
      row.access.ways.high = kUnbounded;
      row.access.cycles = row.access.conflict_cycles = Count::unknown();
      row.access.certainty = Certainty::unknown;
      row.access.reason = "the analysis stopped early";
    }
  }

  /// Where one unknown argument decides the ways, as the pitch does in `row * pitch`, goes through its small values.
  void try_argument_values() {
    std::map<unsigned, std::vector<std::size_t>> rows_by_parameter;
    for (const auto& [index, row] : llvm::enumerate(result_.accesses)) {
      const Cause& cause = row.tally.address_doubt ? row.tally.address_doubt : row.tally.presence_doubt;
      if (row.access.certainty == Certainty::bounded && !row.access.ways.is_exact() &&
          cause.kind == Cause::Kind::argument && std::has_single_bit(cause.parameters)) {
        rows_by_parameter[lowest_lane(cause.parameters)].push_back(index);
      }
    }
    for (const auto& [parameter, rows] : rows_by_parameter) {
      if (request_.parameters[parameter].is_integer()) try_values_of(parameter, rows);
    }
  }

  void try_values_of(unsigned parameter, const std::vector<std::size_t>& rows) {
    EvaluationRequest request = request_;
    request.steps /= kValuesTried;
    std::vector<Count> ways(rows.size(), {kUnbounded, 0});
    std::vector<std::int64_t> worst_value(rows.size());
    for (std::int64_t value = 1; value <= kValuesTried; ++value) {
      request.launch.values[parameter] = value;
      const Trace trace = evaluate(view_.lowered(), request);
      if (trace.ending != Ending::complete) return;
      const SharedTallies tallies = tally(trace);
      for (const auto& [row, range, worst] : llvm::zip(rows, ways, worst_value)) {
        const Count& now = tallies.groups[row].ways;
        if (now.high > range.high) worst = value;
        if (now.high != 0) range = either(range, now);
      }
    }
    const std::string& name = request.parameters[parameter].name;
    result_.assumptions.push_back(fmt::format("'{}' behaves like some value from 1 to {}", name, kValuesTried));
    for (const auto& [row, range, worst] : llvm::zip(rows, ways, worst_value)) {
      if (range.high == 0) continue;
      AnalysedAccess& analysed = result_.accesses[row];
      analysed.access.ways = {std::clamp(range.low, std::uint64_t{1}, analysed.access.ways.low), range.high};
      analysed.worst_case = fmt::format("when '{}' is {}", name, worst);
    }
  }

  /// What never runs under the assumptions may run in fact, so it must not pass for clean.
  void look_beyond_assumptions() {
    const auto is_unseen = [](const AnalysedAccess& row) {
      return !row.tally.runs && row.instruction->space == Space::shared;
    };
    if (llvm::none_of(result_.accesses, is_unseen)) return;
    EvaluationRequest request = request_;
    request.assumes = false;
    const Trace trace = evaluate(view_.lowered(), request);
    const SharedTallies tallies = tally(trace);
    for (const auto& [row, group] : llvm::zip(result_.accesses, tallies.groups)) {
      if (!is_unseen(row) || (!group.runs && trace.ending == Ending::complete)) continue;
      const bool is_known = group.runs && !group.unpredicted;
      row.access.ways = is_known ? Count{1, std::max<std::uint64_t>(group.ways.high, 1)} : Count::unknown();
      row.access.certainty = is_known ? Certainty::assumed : Certainty::unknown;
      row.access.reason = "it runs only where a bounds check fails, or in a far block";
    }
  }

  void finish() {
    Totals& totals = result_.totals;
    for (const AnalysedAccess& row : result_.accesses) {
      if (row.tally.runs && is_left_out(*row.instruction, view_.target())) {
        totals.leaves_out.insert({row.access.place, row.access.instruction});
        if (row.instruction->coverage == Coverage::permute) continue;
        const std::string assumption = fmt::format("{} adds no cycles", row.access.instruction);
        if (!llvm::is_contained(result_.assumptions, assumption)) result_.assumptions.push_back(assumption);
      } else {
        totals.certainty = std::max(totals.certainty, row.access.certainty);
      }
    }
    // An access that may have been to shared memory and was not, and a permute, are no accesses to an array.
    llvm::erase_if(result_.accesses, [](const AnalysedAccess& row) {
      return (row.instruction->space == Space::either && !row.tally.runs) ||
             row.instruction->coverage == Coverage::permute;
    });
    llvm::sort(result_.accesses, [](const AnalysedAccess& a, const AnalysedAccess& b) {
      return std::tie(a.access.place, a.access.kind, a.instruction) <
             std::tie(b.access.place, b.access.kind, b.instruction);
    });
  }

  const KernelView& view_;
  const EvaluationRequest& request_;
  std::vector<unsigned> group_of_;
  SharedAnalysis result_;
};

}  // namespace

SharedAnalysis analyse_shared(const KernelView& view, const EvaluationRequest& request) {
  return SharedAnalyser(view, request).analyse();
}

}  // namespace lds
