#include "validate/report/ladder_run.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "model/prediction/prediction_json.h"
#include "support/input_error.h"
#include "validate/compare/kernel_name.h"
#include "validate/read/profile_reader.h"

namespace lds::validate {
namespace {

std::string kernel_of(const std::string& step, int tile) {
  static const std::map<std::string, std::string> kKernels = {{"copy", "plain_copy"},
                                                              {"naive", "transpose_naive"},
                                                              {"tiled", "transpose_tiled"},
                                                              {"padded", "transpose_padded"},
                                                              {"swizzled", "transpose_swizzled"},
                                                              {"staged copy", "staged_copy"},
                                                              {"diagonal", "transpose_diagonal"},
                                                              {"held copy", "held_copy"},
                                                              {"tuned", "transpose_tuned"},
                                                              {"tuned copy", "tuned_copy"},
                                                              {"runtime copy", ""}};
  const auto found = kKernels.find(step);
  if (found == kKernels.end()) throw InputError("'{}' is no rung", step);
  return tile == 0 ? found->second : fmt::format("{}<{}>", found->second, tile);
}

Timing timing_of(std::vector<double> times) {
  std::ranges::sort(times);
  if (times.empty() || times.front() <= 0) throw InputError("a rung's times must be positive");
  const std::size_t last = times.size() - 1;
  return {times.front(), times[last / 4], (times[last / 2] + times[(last + 1) / 2]) / 2, times[last - (last / 4)],
          times.back(),  times.size()};
}

void read_timings(const Path& file, LadderRun& run) {
  const std::string text = read_bytes(file);
  try {
    // A launcher may print lines of its own around the program's.
    const std::size_t start = std::min(text.find('{'), text.size());
    const nlohmann::json json = nlohmann::json::parse(text.substr(start, text.rfind('}') + 1 - start));
    if (json.at("format") != 1)
      throw InputError("it has format {}, and this version reads 1", json.at("format").dump());
    json.at("device").get_to(run.device);
    json.at("compute_units").get_to(run.compute_units);
    json.at("cache_bytes").get_to(run.cache_bytes);
    json.at("size").get_to(run.size);
    json.at("ragged_size").get_to(run.ragged_size);
    json.at("warm_ups").get_to(run.warm_ups);
    if (run.size <= 0 || run.ragged_size <= 0) throw InputError("its sizes must be positive");
    for (const nlohmann::json& entry : json.at("rungs")) {
      Rung rung{entry.at("step").get<std::string>(), entry.at("tile").get<int>(),
                entry.at("blocks_per_unit").get<int>(), timing_of(entry.at("microseconds").get<std::vector<double>>())};
      rung.bandwidth = 2.0 * sizeof(float) * run.size * run.size / rung.time.median / 1000;
      rung.kernel = kernel_of(rung.step, rung.tile);
      run.rungs.push_back(std::move(rung));
    }
  } catch (const std::exception& error) {
    throw InputError("cannot read '{}': {}; run the ladder again", file.string(), error.what());
  }
}

void attach_launches(LadderRun& run, Rung& rung) {
  std::vector<const ComparedLaunch*> launches;
  for (const ComparedLaunch& compared : run.comparison.launches) {
    if (KernelName(compared.launch.name).qualified == rung.kernel) launches.push_back(&compared);
  }
  if (launches.size() != 2) {
    throw InputError(
        "the counters have {} launches of {} and the ladder makes 2, so they were cut short or are another program's; "
        "run the ladder again",
        launches.size(), rung.kernel);
  }
  std::ranges::sort(launches, {}, [](const ComparedLaunch* compared) { return compared->launch.blocks; });
  rung.ragged = *launches[0];
  rung.full = *launches[1];
}

}  // namespace

std::string Rung::title() const { return tile == 0 ? step : fmt::format("{}, TILE = {}", step, tile); }

const Rung& LadderRun::rung(std::string_view step, int tile) const {
  const auto found =
      std::ranges::find_if(rungs, [&](const Rung& rung) { return rung.step == step && rung.tile == tile; });
  if (found == rungs.end())
    throw InputError("the timings lack the rung '{}'; run the ladder again", Rung{std::string(step), tile}.title());
  return *found;
}

const Rung& LadderRun::ceiling() const {
  const Rung& tuned = rung("tuned copy");
  const Rung& runtime = rung("runtime copy");
  return tuned.bandwidth >= runtime.bandwidth ? tuned : runtime;
}

LadderRun read_ladder_run(const RunFolder& folder) {
  LadderRun run{folder.record()};
  run.vendor = std::filesystem::exists(counters_in(folder.path(), Vendor::amd)) ? Vendor::amd : Vendor::nvidia;
  read_timings(folder.path() / "timings.json", run);
  std::vector<KernelPrediction> predictions =
      parse_predictions(decode_text(folder.sealed_predictions()), (folder.path() / run.record.predictions).string());
  run.comparison = compare(predictions, read_profile(std::array{counters_in(folder.path(), run.vendor)}));
  for (Rung& rung : run.rungs) {
    if (!rung.kernel.empty()) attach_launches(run, rung);
  }
  return run;
}

}  // namespace lds::validate
