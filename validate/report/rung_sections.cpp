#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"
#include "validate/read/counters.h"
#include "validate/report/charts.h"
#include "validate/report/sections.h"

namespace lds::validate {
namespace {

struct Step {
  std::string_view name;
  std::string_view from;  ///< The rung that it changes.
  std::string_view change;
  Quantity moves;
};

constexpr std::array<Step, 5> kSteps = {{
    {"copy", "", "The baseline: each thread copies one element, and nothing is transposed.", Quantity::store_sectors},
    {"naive", "copy", "The change: each thread writes its element to the transposed place.", Quantity::store_sectors},
    {"tiled", "naive", "The change: a tile goes through shared memory, so that rows are written again.",
     Quantity::store_sectors},
    {"padded", "tiled", "The change: each row of the tile has one more float.", Quantity::conflict_cycles},
    {"swizzled", "padded", "The change: in place of the padding, the column is XORed with the row.",
     Quantity::conflict_cycles},
}};

std::optional<Count> predicted(const Rung& rung, Quantity quantity) {
  if (!rung.full || !rung.full->prediction) return std::nullopt;
  const Totals& totals = rung.full->prediction->totals;
  return quantity == Quantity::store_sectors ? totals.global_store_sectors : totals.conflict_cycles;
}

std::string movement(double before, double after) {
  if (before == after) return "stay at " + grouped(after);
  return fmt::format("{} from {} to {}", after > before ? "rise" : "fall", grouped(before), grouped(after));
}

/// What the counter should do is the prediction's word, and what it did the profiler's.
std::string on_the_counter(Quantity quantity, const Rung& rung, const Rung& from) {
  const std::optional<Count> before = predicted(from, quantity);
  const std::optional<Count> after = predicted(rung, quantity);
  if (!before || !after || !before->is_exact() || !after->is_exact())
    return fmt::format("The {} were not predicted.", name_of(quantity));
  const std::string should = fmt::format("The {} should {}", name_of(quantity),
                                         movement(static_cast<double>(before->low), static_cast<double>(after->low)));
  const Check* was = from.check(quantity);
  const Check* is = rung.check(quantity);
  if (was == nullptr || is == nullptr) return should + "; no counter of them was read.";
  if (was->verdict == Verdict::agrees && is->verdict == Verdict::agrees) return should + ", and they do.";
  return fmt::format("{}; measured, they {}.", should, movement(was->measured.value, is->measured.value));
}

void add_checks(const Rung& rung, Document& document) {
  if (!rung.full) return;
  Grid checks{{"Counter", "Predicted", "Measured", "Verdict"}};
  for (const Check& check : rung.full->judgement.checks) {
    if (!check.is_worth_showing()) continue;
    checks.rows.push_back({{std::string(name_of(check.quantity))},
                           number_cell(format_count(check.predicted)),
                           number_cell(format_counter_value(check.measured)),
                           verdict_cell(check.verdict)});
  }
  if (!checks.rows.empty()) document.emplace_back(checks);
  if (!rung.full->prediction) return;

  const KernelPrediction& prediction = *rung.full->prediction;
  Grid accesses{{"Access", "Instruction", "Ways"}};
  for (const SharedAccess& access : prediction.accesses)
    accesses.rows.push_back({{access.text, Cell::Style::code},
                             {access.instruction, Cell::Style::code},
                             number_cell(format_count(access.ways))});
  if (!accesses.rows.empty()) document.emplace_back(accesses);
  if (auto picture = bank_picture(prediction, rung.tile == 0 ? rung.step : fmt::format("{}-{}", rung.step, rung.tile)))
    document.emplace_back(std::move(*picture));
}

void add_step(const LadderRun& run, const Step& step, int tile, Document& document) {
  const Rung& rung = run.rung(step.name, tile);
  document.emplace_back(Heading{3, rung.title()});
  if (step.from.empty()) {
    document.emplace_back(Paragraph{fmt::format("{} It reaches {}.", step.change, bandwidth_of(rung))});
  } else {
    const Rung& from = run.rung(step.from, tile);
    document.emplace_back(
        Paragraph{fmt::format("{} {} At {}, it is {} the {} rung.", step.change, on_the_counter(step.moves, rung, from),
                              bandwidth_of(rung), speed_against(rung, from), from.step)});
  }
  add_checks(rung, document);
}

std::optional<double> metric_of(const MeasuredLaunch& launch, const counters::Metric& metric) {
  if (const auto reading = launch.counter(metric.name(launch.vendor))) return reading->value;
  const auto hits = launch.counter(counters::kAmdCacheHits);
  const auto misses = launch.counter(counters::kAmdCacheMisses);
  if (metric.on_amd != counters::kCacheHitRate.on_amd || !hits || !misses || hits->value + misses->value == 0)
    return std::nullopt;
  return 100 * hits->value / (hits->value + misses->value);
}

void add_metrics(const LadderRun& run, Document& document) {
  const bool is_nvidia = run.vendor == Vendor::nvidia;
  document.emplace_back(Heading{2, "Counters that are not predicted"});
  Grid values{{"Rung"}};
  Grid legend{{"Column", is_nvidia ? "Metric" : "Counter"}};
  if (is_nvidia) legend.titles.emplace_back("AMD's counterpart");
  for (const counters::Metric& metric : counters::kMetrics) {
    values.titles.emplace_back(metric.meaning);
    legend.rows.push_back({{std::string(metric.meaning)}, {std::string(metric.name(run.vendor)), Cell::Style::code}});
    if (is_nvidia) legend.rows.back().push_back({std::string(metric.on_amd), Cell::Style::code});
  }
  if (is_nvidia) values.titles.emplace_back("Noise, conflicts");
  double most_noise = 0;
  for (const Rung& rung : run.rungs) {
    if (!rung.full) continue;
    std::vector<Cell>& row = values.rows.emplace_back(1, Cell{rung.title()});
    for (const counters::Metric& metric : counters::kMetrics) {
      const std::optional<double> value = metric_of(rung.full->launch, metric);
      row.push_back(number_cell(value ? fmt::format("{:.1f}", *value) : "not read"));
    }
    if (is_nvidia) row.push_back(number_cell(grouped(rung.full->judgement.noise)));
    most_noise = std::max(most_noise, rung.full->judgement.noise);
  }
  document.emplace_back(Paragraph{"These depend on timing, which a static model cannot know."});
  document.emplace_back(values);
  if (most_noise != 0) {
    document.emplace_back(Paragraph{fmt::format(
        "The noise is what the hardware counts beyond the instrumented counter: up to {} conflicts here. {}",
        grouped(most_noise), kNoiseExplanation)});
  }
  document.emplace_back(legend);
}

}  // namespace

void add_rungs(const LadderRun& run, Document& document) {
  for (const int tile : kTiles) {
    document.emplace_back(Heading{2, fmt::format("The rungs at TILE = {}", tile)});
    for (const Step& step : kSteps) add_step(run, step, tile, document);
  }
  const Rung& tuned = run.rung("tuned");
  const Rung& padded = run.rung("padded", kTiles[0]);
  document.emplace_back(Heading{2, "The tuned rung"});
  document.emplace_back(
      Paragraph{fmt::format("This rung changes several things: the padded tile is larger, each thread moves several "
                            "elements with all its loads in flight at once, and neighbouring blocks write neighbouring "
                            "tiles. {} At {}, it is {} the padded rung at TILE = {}.",
                            on_the_counter(Quantity::conflict_cycles, tuned, padded), bandwidth_of(tuned),
                            speed_against(tuned, padded), padded.tile)});
  add_checks(tuned, document);
  add_metrics(run, document);
}

}  // namespace lds::validate
