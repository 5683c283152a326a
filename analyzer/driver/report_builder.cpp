#include "analyzer/driver/report_builder.h"

#include <algorithm>

namespace lds {
namespace {

auto gravity(const Observation& observation) {
  const Finding& finding = observation.finding;
  return std::tuple(finding.silencer == Silencer::nothing, finding.severity, finding.code == FindingCode::bank_conflict,
                    observation.weight);
}

}  // namespace

void ReportBuilder::add(LaunchResult launch) {
  const std::size_t kernel = report_.kernels.size();
  for (Observation& observation : launch.observations) {
    // A conflict that is sure in one instance says more than a possible one in another.
    const FindingCode code = observation.finding.code;
    const FindingCode kind = code == FindingCode::possible_conflict ? FindingCode::bank_conflict : code;
    observation.finding.kernels = {kernel};
    const auto [entry, is_new] = findings_.try_emplace(
        {observation.finding.location, kind, launch.prediction.architecture, observation.finding.array}, observation);
    if (is_new) continue;
    if (gravity(observation) > gravity(entry->second)) std::swap(observation, entry->second);
    entry->second.finding.lost_cycles = std::max(entry->second.finding.lost_cycles, observation.finding.lost_cycles);
    if (entry->second.finding.code == observation.finding.code &&
        entry->second.finding.severity == observation.finding.severity)
      entry->second.finding.degree = std::max(entry->second.finding.degree, observation.finding.degree);
    std::vector<std::size_t>& kernels = entry->second.finding.kernels;
    for (const std::size_t other : observation.finding.kernels) {
      if (std::ranges::find(kernels, other) == kernels.end()) kernels.push_back(other);
    }
  }
  report_.kernels.push_back(std::move(launch.prediction));
}

void ReportBuilder::add_note(Finding note) {
  const auto key = std::tuple(note.location, note.code, "", "");
  findings_.try_emplace(key, Observation{std::move(note)});
}

Report ReportBuilder::finish() && {
  for (auto& [key, observation] : findings_) {
    Finding& finding = observation.finding;
    (finding.silencer == Silencer::nothing ? report_.findings : report_.silenced).push_back(std::move(finding));
  }
  return std::move(report_);
}

}  // namespace lds
