#include "model/prediction/prediction_json.h"

#include <nlohmann/json.hpp>

namespace lds {
namespace {

using Json = nlohmann::ordered_json;

void put(Json& object, const std::string& key, const Count& count) {
  object[key] = count.is_exact() ? Json(count.low) : Json();
  if (!count.is_exact()) object[key + "_range"] = {count.low, count.high == kUnbounded ? Json() : Json(count.high)};
}

void put(Json& object, const Cycles& cycles) {
  put(object, "cycles", cycles.all);
  put(object, "conflict_cycles", cycles.conflicts);
}

Json json_of(const SharedAccess& access);
Json json_of(const GlobalAccess& access);
Json json_of(const LeftOut& left_out);
Json json_of(const UnknownLoopCost& loop);
using lds::json_of;

template <class Items>
Json array_of(const Items& items) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(json_of(item));
  return array;
}

template <class Access>
Json describe_access(const Access& access) {
  Json json = json_of(access.location);
  json["array"] = access.array;
  json["kind"] = name_of(access.kind);
  json["bytes"] = access.bytes;
  return json;
}

Json json_of(const SharedAccess& access) {
  Json json = describe_access(access);
  json["array_symbol"] = access.array_id ? Json(access.array_id.symbol) : Json();
  json["instruction"] = access.instruction;
  json["calls"] = json_of(access.location, access.calls);
  json["merged"] = array_of(access.merged);
  put(json, "ways", access.ways);
  put(json, "cycles", access.cycles);
  put(json, "conflict_cycles", access.conflict_cycles);
  if (access.sectors) put(json, "sectors", *access.sectors);
  if (const auto& profiled = access.profiled) {
    put(json["profiled"], "cycles", profiled->cycles);
    put(json["profiled"], "ideal_cycles", profiled->ideal_cycles);
    put(json["profiled"], "extra_sectors", profiled->extra_sectors);
  }
  json["certainty"] = name_of(access.certainty);
  if (access.reason) {
    json["reason"] = access.reason->text;
    json["reason_kind"] = name_of(access.reason->kind);
  }
  if (!access.by_argument.empty()) json["by_argument"] = access.by_argument;
  if (const auto& expected = access.expected) {
    const auto or_null = [](const std::optional<double>& mean) { return mean ? Json(*mean) : Json(); };
    json["expected"] = {{"ways", expected->ways},
                        {"cycles", or_null(expected->cycles)},
                        {"conflict_cycles", or_null(expected->conflict_cycles)}};
  }
  json["evidence"] = name_of(access.evidence);
  json["deleted"] = access.as_written.has_value();
  if (access.as_written) put(json["as_written"], *access.as_written);
  json["text"] = access.text;
  if (const auto& example = access.example) {
    json["example"] = {
        {"lanes", format_lanes(example->lanes)}, {"banks", example->banks}, {"offsets", example->offsets}};
  }
  return json;
}

Json json_of(const GlobalAccess& access) {
  Json json = describe_access(access);
  put(json, "requests", access.requests);
  put(json, "sectors", access.sectors);
  return json;
}

Json json_of(const TimeLowerBounds& floors) {
  return {{"gpu", floors.gpu},
          {"lds_seconds", floors.shared_seconds},
          {"conflict_seconds", floors.conflict_seconds},
          {"traffic_bytes", floors.traffic.bytes},
          {"traffic_is_whole", floors.traffic.is_whole},
          {"memory_seconds", floors.memory_seconds},
          {"uncached_memory_seconds", floors.uncached_memory_seconds},
          {"higher", name_of(floors.higher())}};
}

Json json_of(const LeftOut& left_out) {
  Json json = json_of(left_out.location);
  json["instruction"] = left_out.instruction;
  return json;
}

Json json_of(const UnknownLoopCost& loop) {
  Json json = json_of(loop.location);
  json["depends_on"] = loop.depends_on;
  put(json, loop.per_iteration);
  return json;
}

void put_assumptions(Json& object, const KernelPrediction& kernel) {
  std::vector<Assumption> all = kernel.assumptions;
  if (kernel.block_is_assumed)
    all.insert(all.begin(),
               Assumption::of(Assumption::Kind::block_shape, format_dim3(kernel.block), kernel.block_origin));
  Json sentences = Json::array();
  Json kinds = Json::array();
  for (const Assumption& assumption : all) {
    sentences.push_back(assumption.text);
    kinds.push_back(name_of(assumption.kind));
  }
  object["assumptions"] = sentences;
  object["assumption_kinds"] = kinds;
}

}  // namespace

Json json_of(const Location& location) {
  return {{"file", location.file}, {"line", location.line}, {"column", location.column}};
}

Json json_of(const Location& top, const CallChain& calls) {
  Json places = Json::array({json_of(top)});
  for (const CallSite& site : calls.sites) {
    places.push_back(json_of(site.location));
    places.back()["function"] = site.function;
  }
  return places;
}

Json json_of(const KernelPrediction& kernel) {
  Json json = {{"name", kernel.name}, {"symbol", kernel.symbol}, {"arch", kernel.architecture}};
  json.update(json_of(kernel.location));
  json["launched_at"] = kernel.launched_at ? json_of(*kernel.launched_at) : Json();
  json["grid"] = kernel.grid ? Json(*kernel.grid) : Json();
  json["block"] = kernel.block;
  json["arguments"] = kernel.arguments;
  put_assumptions(json, kernel);
  json["instructions"] = name_of(kernel.instruction_source);

  Json totals = {{"certainty", name_of(kernel.totals.certainty)}, {"per", kernel.grid ? "launch" : "block"}};
  for (const CycleCounter& counter : kCycleCounters)
    put(totals, std::string(counter.name), kernel.totals.cycles_of(counter.kind));
  put(totals, "conflict_cycles", kernel.totals.conflict_cycles);
  put(totals, "async_copy_sectors", kernel.totals.async_copy_sectors);
  put(totals, "wgmma_cycles", kernel.totals.matrix_cycles);
  put(totals, "shuffle_cycles", kernel.totals.shuffle_cycles);
  put(totals, "global_load_sectors", kernel.totals.global_load_sectors);
  put(totals, "global_store_sectors", kernel.totals.global_store_sectors);
  totals["leaves_out"] = array_of(kernel.totals.leaves_out);
  json["totals"] = totals;
  json["static_shared_bytes"] = kernel.static_shared_bytes;
  json["dynamic_shared_bytes"] = kernel.dynamic_shared_bytes ? Json(*kernel.dynamic_shared_bytes) : Json();
  json["floors"] = kernel.floors ? json_of(*kernel.floors) : Json();
  json["loops"] = array_of(kernel.loops);
  if (!kernel.loops.empty()) put(json["outside_loops"], kernel.outside_loops);
  json["accesses"] = array_of(kernel.accesses);
  json["global_accesses"] = array_of(kernel.global_accesses);
  return json;
}

}  // namespace lds
