#include "analyzer/report/messages.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "support/text.h"

namespace lds {
namespace {

std::string with_unit(double value, double step, std::span<const std::string_view> units) {
  for (; value >= step && units.size() > 1; units = units.subspan(1)) value /= step;
  return fmt::format("{} {}", value >= 100 ? grouped(value) : fmt::format("{:.3g}", value), units.front());
}

std::string duration(double seconds) {
  constexpr std::array<std::string_view, 4> kUnits = {"ns", "us", "ms", "s"};
  return with_unit(seconds * 1e9, 1000, kUnits);
}

std::string size(std::uint64_t bytes) {
  constexpr std::array<std::string_view, 5> kUnits = {"bytes", "kB", "MB", "GB", "TB"};
  return with_unit(static_cast<double>(bytes), 1000, kUnits);
}

std::string other_targets_of(const Report& report) {
  std::vector<std::string> known;
  std::vector<std::string> unknown;
  for (const auto& [name, is_known] : report.other_targets) (is_known ? known : unknown).push_back(name);
  std::string text;
  if (!known.empty()) text += fmt::format("; the flags also name {}, which --all-archs adds", list_in_words(known));
  if (!unknown.empty()) text += fmt::format("; lds-lint has no rules for {}", list_in_words(unknown));
  return text;
}

/// Names the architectures on which every count rests on an assumed rule.
std::string assumed_rules_of(const Report& report) {
  std::map<std::string, bool> is_assumed;
  for (const KernelPrediction& kernel : report.kernels) {
    for (const SharedAccess& access : kernel.accesses) {
      if (access.certainty == Certainty::unknown || access.ways.high == 0) continue;
      is_assumed.try_emplace(kernel.architecture, true).first->second &= access.evidence == EvidenceLevel::assumed;
    }
  }
  std::vector<std::string> names;
  for (const auto& [name, holds] : is_assumed) {
    if (holds) names.push_back(name);
  }
  return names.empty() ? "" : fmt::format("; the bank rules used for {} are assumed", list_in_words(names));
}

std::string modelled_instructions_of(const Report& report) {
  const auto is_modelled = [](const KernelPrediction& kernel) {
    return kernel.instruction_source == InstructionSource::ptxas_model && !kernel.accesses.empty();
  };
  if (std::ranges::none_of(report.kernels, is_modelled)) return "";
  return "; NVIDIA's instructions are modelled, and --confirm or a cubin gives the real ones";
}

/// The launches that differ only in their architecture, by its column.
using Twins = std::map<std::size_t, const KernelPrediction*>;

void add_rows(const Twins& twins, std::size_t columns, std::vector<std::vector<std::string>>& rows) {
  std::map<std::pair<Location, std::string>, std::map<std::size_t, const SharedAccess*>> by_source;
  for (const auto& [column, kernel] : twins) {
    for (const SharedAccess& access : kernel->accesses) {
      std::set<Location> places = access.merged;
      places.insert(access.location);
      for (const Location& location : places) {
        const SharedAccess*& worst = by_source[{location, action_of(access)}][column];
        if (worst == nullptr || access.ways.high > worst->ways.high) worst = &access;
      }
    }
  }
  if (by_source.empty()) return;
  const auto add_row = [&](std::string title) -> std::vector<std::string>& {
    rows.emplace_back(columns + 1, "-").front() = std::move(title);
    return rows.back();
  };
  const KernelPrediction& first = *twins.begin()->second;
  std::vector<std::string>& head =
      add_row(fmt::format("{}, block {}", shortened(first.name), format_dim3(first.block)));
  for (const auto& [column, kernel] : twins) {
    const Count lost = kernel->totals.conflict_cycles;
    head[column + 1] = lost == Count() ? "free" : format_count(lost);
    if (lost.high == kUnbounded || has_unknown_access(*kernel)) head[column + 1] = "no total";
  }
  for (const auto& [source, cells] : by_source) {
    if (std::ranges::all_of(cells, [](const auto& cell) { return cell.second->ways.high <= 1; })) continue;
    std::vector<std::string>& row =
        add_row(fmt::format("  {}{}:{} {}", source.first.file == first.location.file ? "" : source.first.file + ":",
                            source.first.line, source.first.column, source.second));
    for (const auto& [column, access] : cells) row[column + 1] = ways_of(*access);
  }
}

}  // namespace

bool has_unknown_access(const KernelPrediction& kernel) {
  return std::ranges::count(kernel.accesses, Certainty::unknown, &SharedAccess::certainty) != 0;
}

std::string cycles_of(const Cycles& part, const KernelPrediction& kernel) {
  if (!has_unknown_access(kernel))
    return fmt::format("{} LDS cycles, {} of them conflicts", format_count(part.all), format_count(part.conflicts));
  return fmt::format("{} LDS cycles or more; the conflicts are not all known",
                     grouped(static_cast<double>(part.all.low)));
}

std::string ways_of(const SharedAccess& access) {
  const auto [low, high] = access.ways;
  if (access.as_written) return "deleted";
  if (access.certainty == Certainty::unknown) return "not known";
  if (access.weighed.excess_sectors > 0) return "split";
  if (high <= 1) return high == 0 ? "never run" : "free";
  if (low == high) return fmt::format("{}-way", high);
  return low <= 1 ? fmt::format("up to {}-way", high) : fmt::format("{} to {}-way", low, high);
}

std::string action_of(const SharedAccess& access) {
  constexpr std::array kVerbs = {"reading", "writing", "updating", "writing"};
  return fmt::format("{} {}", kVerbs.at(static_cast<std::size_t>(access.kind)),
                     access.array.empty() ? "shared memory" : "'" + access.array + "'");
}

std::string launch_of(const KernelPrediction& kernel) { return launch_of(kernel, shortened(kernel.name)); }

std::string launch_of(const KernelPrediction& kernel, const std::string& names) {
  return fmt::format("{} on {}: block {}, {}", names, kernel.architecture, format_dim3(kernel.block),
                     kernel.block_origin);
}

std::vector<std::string> calls_of(const CallChain& calls, std::size_t most) {
  constexpr std::size_t kLongestText = 80;
  std::vector<std::string> lines;
  for (const auto& [at, excerpt, function, in_system_header] : calls.sites) {
    const std::string text = excerpt.underlined();
    lines.push_back(
        fmt::format("in {} at {}:{}:{}: {}", function, at.file, at.line, at.column,
                    text.size() > kLongestText ? text.substr(0, text.rfind(' ', kLongestText)) + " ..." : text));
  }
  if (lines.size() <= most) return lines;
  const std::size_t hidden = lines.size() - 2;
  return {lines.front(), fmt::format("through {} more calls, which --verbose lists", hidden), lines.back()};
}

std::vector<std::string> floors_of(const TimeLowerBounds& floors) {
  const bool may_be_cached = floors.memory_seconds < floors.shared_seconds;
  std::string memory = fmt::format("{} for {}{} of memory traffic", duration(floors.uncached_memory_seconds),
                                   floors.traffic.is_whole ? "" : "at least ", size(floors.traffic.bytes));
  if (floors.memory_seconds < 0.99 * floors.uncached_memory_seconds)
    memory += floors.memory_seconds == 0 ? " (it fits the cache)"
                                         : fmt::format(" ({} from a warm cache)", duration(floors.memory_seconds));
  std::string verdict;
  switch (floors.higher()) {
    case TimeLowerBounds::Higher::shared:
      verdict = fmt::format("of the two, the LDS is the limit, and {} of its time is conflicts",
                            duration(floors.conflict_seconds));
      break;
    case TimeLowerBounds::Higher::memory:
      verdict = fmt::format("the conflicts are likely hidden behind the memory traffic{}",
                            may_be_cached ? ", unless the data are in the cache" : "");
      break;
    case TimeLowerBounds::Higher::unknown: verdict = "not all of the traffic is known, so either may be the limit";
  }
  return {fmt::format("floors on {}, not run times: {} for the LDS cycles; {}", floors.gpu,
                      duration(floors.shared_seconds), memory),
          verdict};
}

std::vector<std::string> warnings_of(const Fix& fix) {
  std::vector<std::string> lines;
  if (fix.caveat) lines.push_back("this edit is unsafe: check that " + describe(*fix.caveat));
  for (const Caveat& caveat : fix.more_caveats) lines.push_back("also check that " + describe(caveat));
  return lines;
}

std::string whole_message(const Finding& finding, const Report& report) {
  std::vector<std::string> lines = {finding.message};
  if (finding.fix) {
    const Fix& fix = report.fixes[*finding.fix];
    lines[0] += fmt::format(". {} {}:{}: {}", fix.kind == Fix::Kind::none ? "See" : "Fix at", fix.location.file,
                            fix.location.line, fix.message);
    std::ranges::move(warnings_of(fix), std::back_inserter(lines));
    if (fix.kind == Fix::Kind::edit)
      lines.push_back(fmt::format("lds-lint --fix{} makes this edit", fix.caveat ? " --unsafe-fixes" : ""));
    if (fix.kind == Fix::Kind::layout) lines.push_back("--fix leaves this to you: " + describe(fix.refusal.value()));
  }
  std::ranges::move(calls_of(finding.calls), std::back_inserter(lines));
  lines.insert(lines.end(), finding.details.begin(), finding.details.end());
  if (!finding.kernels.empty()) {
    const KernelPrediction& kernel = report.kernels[finding.kernels.front()];
    lines.push_back(launch_of(kernel));
    for (const Assumption& assumption : kernel.assumptions) lines.push_back("assuming that " + assumption.text);
  }
  for (std::string& line : lines) line = printable_line(line);
  return fmt::format("{}", fmt::join(lines, "\n"));
}

std::string summary_of(const Report& report) {
  constexpr std::array kHow = {"exactly", "under assumptions", "within bounds", "in part"};
  std::vector<std::string> kinds;
  for (std::size_t certainty = 0; certainty < kHow.size(); ++certainty) {
    const auto count = std::ranges::count(report.kernels, static_cast<Certainty>(certainty),
                                          [](const auto& k) { return k.totals.certainty; });
    if (count != 0) kinds.push_back(fmt::format("{} {}", count, kHow[certainty]));
  }
  for (const auto& [source, words] :
       {std::pair(InstructionSource::confirmed, "confirmed"), {InstructionSource::contradicted, "corrected"}}) {
    const auto count = std::ranges::count(report.kernels, source, &KernelPrediction::instruction_source);
    if (count != 0) kinds.push_back(fmt::format("{} {} by the compiler", count, words));
  }
  std::vector<std::string> outcome;
  for (const Severity severity : {Severity::warning, Severity::note}) {
    const auto count = std::ranges::count(report.findings, severity, &Finding::severity);
    if (count != 0) outcome.push_back(counted(count, name_of(severity)));
  }
  if (!report.failures.empty()) outcome.push_back(counted(report.failures.size(), "error"));
  if (!report.silenced.empty()) outcome.push_back(fmt::format("{} silenced", report.silenced.size()));
  const auto is_free = [](const KernelPrediction& kernel) {
    return kernel.totals.conflict_cycles == Count() && !has_unknown_access(kernel);
  };
  const auto is_side_matter = [](const Finding& f) {
    return f.code == FindingCode::uncoalesced_global || f.code == FindingCode::missing_header ||
           f.code == FindingCode::unused_suppression;
  };
  if (std::ranges::all_of(report.findings, is_side_matter) && std::ranges::all_of(report.silenced, is_side_matter) &&
      report.failures.empty() && report.skipped.empty() && !report.kernels.empty() &&
      std::ranges::all_of(report.kernels, is_free))
    outcome.insert(outcome.begin(), "no bank conflicts");
  std::string summary = counted(report.kernels.size(), "kernel") + " analysed";
  if (!kinds.empty()) summary += fmt::format(" ({})", fmt::join(kinds, ", "));
  std::vector<std::string> architectures;
  for (const KernelPrediction& kernel : report.kernels) {
    if (std::ranges::find(architectures, kernel.architecture) == architectures.end())
      architectures.push_back(kernel.architecture);
  }
  if (!architectures.empty()) summary += " for " + list_in_words(architectures);
  if (!report.skipped.empty()) summary += fmt::format(", {} not at all", report.skipped.size());
  if (!report.applied.empty()) summary += fmt::format(", after {}", counted(report.applied.size(), "fix", "fixes"));
  if (!outcome.empty()) summary += fmt::format(": {}", fmt::join(outcome, ", "));
  return summary + assumed_rules_of(report) + other_targets_of(report) + modelled_instructions_of(report);
}

std::vector<std::vector<std::string>> architecture_comparison(const Report& report) {
  std::vector<std::string> names;
  std::map<std::tuple<Location, std::string, std::optional<Location>, std::optional<Dim3>, Dim3,
                      std::map<std::string, std::int64_t>>,
           Twins>
      launches;
  for (const KernelPrediction& kernel : report.kernels) {
    const std::size_t column = std::ranges::find(names, kernel.architecture) - names.begin();
    if (column == names.size()) names.push_back(kernel.architecture);
    launches[{kernel.location, kernel.name, kernel.launched_at, kernel.grid, kernel.block, kernel.arguments}][column] =
        &kernel;
  }
  if (std::ranges::none_of(launches, [](const auto& launch) { return launch.second.size() > 1; })) return {};
  std::vector<std::vector<std::string>> rows = {{"conflict cycles and ways"}};
  rows[0].insert(rows[0].end(), names.begin(), names.end());
  for (const auto& [key, twins] : launches) add_rows(twins, names.size(), rows);
  if (rows.size() == 1) rows.clear();
  return rows;
}

std::vector<std::string> describe_rejected_layouts(const Fix& fix) {
  if (fix.rejected.empty()) return {};
  const auto cost_of = [](const WeighedCycles& cycles) {
    return fmt::format(
        "{} cycles, {} of them conflicts{}", grouped(cycles.all), grouped(cycles.conflicts),
        cycles.excess_sectors > 0 ? fmt::format(", and {} sectors too many", grouped(cycles.excess_sectors)) : "");
  };
  std::vector<std::string> lines = {fmt::format(
      "as it is, '{}' takes {}; the cheapest layouts that were tried are:", fix.array, cost_of(fix.cycles_as_is))};
  for (const auto& [layout, cycles] : fix.rejected)
    lines.push_back(
        fmt::format("  {}: {}", layout, cycles ? cost_of(*cycles) : "it would break up a wide access or a copy"));
  return lines;
}

}  // namespace lds
