#include "analyzer/report/json_report.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "analyzer/project/source_file.h"
#include "model/prediction/prediction_json.h"

namespace lds {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const Finding& finding);
Json json_of(const Failure& failure);
Json json_of(const Fix& fix);
Json json_of(const FixEffect& effect);
Json json_of(const TextEdit& edit);
Json json_of(const Hint& hint);
Json json_of(const SkippedKernel& kernel);
using lds::json_of;

template <class Items>
Json array_of(const Items& items) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(json_of(item));
  return array;
}

Json json_of(const Finding& finding) {
  Json json = {{"code", name_of(finding.code)}, {"severity", name_of(finding.severity)}};
  json.update(json_of(finding.location));
  json["message"] = finding.message;
  json["details"] = finding.details;
  json["calls"] = json_of(finding.location, finding.calls);
  json["kernels"] = finding.kernels;
  json["lost_cycles"] = std::llround(finding.lost_cycles);
  json["fix"] = finding.fix ? Json(*finding.fix) : Json();
  if (finding.suppressed_by != SuppressedBy::nothing) json["silenced_by"] = name_of(finding.suppressed_by);
  return json;
}

Json json_of(const TextEdit& edit) {
  return {{"offset", edit.offset}, {"length", edit.length}, {"replacement", edit.replacement}};
}

Json json_of(const FixEffect::State& state) {
  return {{"cycles", std::llround(state.cycles.all)},
          {"conflict_cycles", std::llround(state.cycles.conflicts)},
          {"shared_bytes", state.shared_bytes - state.dynamic_bytes},
          {"dynamic_shared_bytes", state.dynamic_bytes},
          {"blocks_per_unit", state.blocks_per_unit ? Json(*state.blocks_per_unit) : Json()},
          {"excess_sectors", std::llround(state.cycles.excess_sectors)},
          {"registers", state.register_use ? Json(state.register_use->registers) : Json()}};
}

Json json_of(const Hint& hint) {
  Json json = {{"kind", hint.kind}};
  json.update(json_of(hint.location));
  json["message"] = hint.message;
  json["cycles_saved"] = std::llround(hint.cycles_saved);
  json["sectors_saved"] = std::llround(hint.sectors_saved);
  return json;
}

Json json_of(const FixEffect& effect) {
  return {{"kernel", effect.kernel}, {"arch", effect.architecture},      {"block", effect.block},
          {"layout", effect.layout}, {"before", json_of(effect.before)}, {"after", json_of(effect.after)}};
}

Json json_of(const Fix& fix) {
  Json json = {{"kind", name_of(fix.kind)}, {"array", fix.array}};
  json.update(json_of(fix.declaration));
  json["message"] = fix.message;
  json["details"] = fix.details;
  if (fix.refusal) {
    json["refusal"] = describe(*fix.refusal);
    json["refusal_kind"] = name_of(fix.refusal->kind);
  }
  if (fix.kind == Fix::Kind::edit) {
    json["safety"] = fix.caveat ? "unsafe" : "safe";
    json["allowed"] = fix.is_allowed;
    json["edited_file"] = shortest_path(fix.file);
  }
  if (fix.caveat) {
    json["caveat"] = describe(*fix.caveat);
    json["caveat_kind"] = name_of(fix.caveat->kind);
    json["more_caveats"] = Json::array();
    for (const Caveat& more : fix.more_caveats)
      json["more_caveats"].push_back({{"caveat", describe(more)}, {"caveat_kind", name_of(more.kind)}});
  }
  if (!fix.pattern.empty()) json["pattern"] = fix.pattern;
  json["effects"] = array_of(fix.effects);
  json["hints"] = array_of(fix.hints);
  json["renamed_kernels"] = fix.renamed_kernels;
  json["edits"] = array_of(fix.edits);
  json["patch"] = fix.patch;
  return json;
}

Json json_of(const Failure& failure) {
  Json json = json_of(failure.location);
  json["message"] = failure.message;
  return json;
}

Json json_of(const SkippedKernel& kernel) {
  Json json = {{"name", kernel.name}};
  json.update(json_of(kernel.location));
  return json;
}

Json summary_of(const Report& report) {
  Json json;
  for (const Certainty certainty : {Certainty::exact, Certainty::assumed, Certainty::bounded, Certainty::unknown})
    json[name_of(certainty)] =
        std::ranges::count(report.kernels, certainty, [](const KernelPrediction& k) { return k.totals.certainty; });
  json["not_analysed"] = report.skipped.size();
  return json;
}

}  // namespace

std::string to_json(const Report& report) {
  Json other_targets = Json::array();
  for (const auto& [name, is_known] : report.other_targets) other_targets.push_back(name);
  const Json json = {{"schema", kJsonSchema},
                     {"kernels", array_of(report.kernels)},
                     {"findings", array_of(report.findings)},
                     {"silenced", array_of(report.silenced)},
                     {"fixes", array_of(report.fixes)},
                     {"applied", array_of(report.applied)},
                     {"errors", array_of(report.failures)},
                     {"files_without_kernels", report.files_without_kernels},
                     {"excluded_files", report.excluded_files},
                     {"not_analysed", array_of(report.skipped)},
                     {"other_targets", other_targets},
                     {"summary", summary_of(report)}};
  // Paths and source text need not be UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace lds
