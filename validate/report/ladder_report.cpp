#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "support/text.h"
#include "validate/report/charts.h"
#include "validate/report/sections.h"

namespace lds::validate {
namespace {

constexpr double kMebibyte = 1 << 20;

double percent_of_ceiling(const LadderRun& run, const Rung& rung) {
  return 100 * rung.bandwidth / run.ceiling().bandwidth;
}

Figure chart_of(const LadderRun& run) {
  std::vector<Bar> bars;
  const auto add = [&](const std::string& group, const Rung& rung) {
    bars.push_back({group, rung.step, rung.bandwidth, contains(rung.step, "copy")});
  };
  for (const int tile : kTiles) {
    for (const char* step : {"copy", "naive", "tiled", "padded", "swizzled"})
      add(fmt::format("TILE = {}", tile), run.rung(step, tile));
  }
  for (const char* step : {"tuned", "tuned copy", "runtime copy"}) add("Tuned", run.rung(step));
  return bandwidth_chart(bars, run.ceiling().bandwidth, run.device);
}

Paragraph agreement_of(const LadderRun& run) {
  std::map<Verdict, std::vector<std::string>> launches;
  std::size_t total = 0;
  for (const Rung& rung : run.rungs) {
    if (!rung.full || !rung.ragged) continue;
    launches[rung.full->judgement.verdict].push_back(fmt::format("{} at n = {}", rung.kernel, run.size));
    launches[rung.ragged->judgement.verdict].push_back(fmt::format("{} at n = {}", rung.kernel, run.ragged_size));
    total += 2;
  }
  const std::size_t exact = launches[Verdict::agrees].size();
  std::string text =
      exact == total
          ? fmt::format("The predictions agree exactly with the counters on all {} launches.", total)
          : fmt::format("The predictions agree exactly with the counters on {} of {} launches.", exact, total);
  for (const auto& [verdict, words] :
       {std::pair(Verdict::differs, "Mismatch"), std::pair(Verdict::undecided, "Not compared"),
        std::pair(Verdict::consistent, "Only consistent")}) {
    if (!launches[verdict].empty()) text += fmt::format(" {}: {}.", words, fmt::join(launches[verdict], "; "));
  }
  return {text, !launches[Verdict::differs].empty() || !launches[Verdict::undecided].empty()};
}

std::string on_the_naive_rung(const LadderRun& run) {
  const Rung& naive = run.rung("naive", kTiles[0]);
  const Rung& tiled = run.rung("tiled", kTiles[0]);
  const Check* of_naive = naive.check(Quantity::conflict_cycles);
  const Check* of_tiled = tiled.check(Quantity::conflict_cycles);
  if (of_naive == nullptr || of_tiled == nullptr) return "";
  const bool misleads = of_naive->measured.value < of_tiled->measured.value && naive.bandwidth < tiled.bandwidth &&
                        differ_in_time(naive, tiled);
  return fmt::format(
      " At TILE = {} the naive transpose has {} conflict cycles and reaches {:.0f}%. The tiled one has {} and reaches "
      "{:.0f}%{}.",
      naive.tile, format_counter_value(of_naive->measured), percent_of_ceiling(run, naive),
      format_counter_value(of_tiled->measured), percent_of_ceiling(run, tiled),
      misleads ? ", so the bank counters alone would rank them the wrong way round" : "");
}

void add_bandwidth(const LadderRun& run, Document& document) {
  const Rung* fastest = &run.rung("tuned");
  for (const Rung& rung : run.rungs) {
    if (!contains(rung.step, "copy") && rung.bandwidth > fastest->bandwidth) fastest = &rung;
  }
  document.emplace_back(Heading{2, "Bandwidth"});
  document.emplace_back(Paragraph{
      fmt::format("The ceiling is the {}, at {}. The fastest transpose ({}) reaches {}, which is {:.0f}% of that.{}",
                  run.ceiling().step, bandwidth_of(run.ceiling()), fastest->title(), bandwidth_of(*fastest),
                  percent_of_ceiling(run, *fastest), on_the_naive_rung(run))});
  document.emplace_back(chart_of(run));
  document.emplace_back(agreement_of(run));

  Grid grid{{"Rung", "GB/s", "Of the ceiling", "Median, µs", "Least to most, µs", "Blocks on a compute unit"}};
  for (const Rung& rung : run.rungs) {
    grid.rows.push_back({{rung.title()},
                         number_cell(grouped(rung.bandwidth)),
                         number_cell(fmt::format("{:.0f}%", percent_of_ceiling(run, rung))),
                         number_cell(fmt::format("{:.1f}", rung.time.median)),
                         number_cell(fmt::format("{:.1f} to {:.1f}", rung.time.least, rung.time.most)),
                         number_cell(rung.kernel.empty() ? "" : std::to_string(rung.blocks_per_unit))});
  }
  document.emplace_back(grid);
}

void add_tile_warning(const LadderRun& run, Document& document) {
  const auto ways_at = [&](int tile) {
    const std::optional<ComparedLaunch>& launch = run.rung("tiled", tile).full;
    Count ways;
    if (launch && launch->prediction) {
      for (const SharedAccess& access : launch->prediction->accesses) ways = larger(ways, access.ways);
    }
    return ways == Count() ? "an unpredicted" : format_count(ways) + "-way";
  };
  const auto [large, small] = kTiles;
  document.emplace_back(Heading{2, fmt::format("TILE = {} changes several things at once", small)});
  document.emplace_back(
      Paragraph{fmt::format("From TILE = {} to {}, the tiled rung's conflict goes from {} to {}. But a block also goes "
                            "from {} to {} threads, a compute unit holds {} blocks "
                            "and not {}, and a tile's row in global memory goes from {} to {} bytes. Do not put a "
                            "difference between the two tile sizes down to the banks.",
                            large, small, ways_at(large), ways_at(small), large * large, small * small,
                            run.rung("tiled", small).blocks_per_unit, run.rung("tiled", large).blocks_per_unit,
                            large * sizeof(float), small * sizeof(float)),
                true});
  document.emplace_back(Paragraph{
      fmt::format("At TILE = {0} the tiled rung is {2} at {1}. The copy, which has no shared memory, is {3} at {1}.",
                  small, large, speed_against(run.rung("tiled", small), run.rung("tiled", large)),
                  speed_against(run.rung("copy", small), run.rung("copy", large)))});
}

void add_every_launch(const LadderRun& run, Document& document) {
  document.emplace_back(Heading{2, "Every launch"});
  Grid grid{{"Kernel", "n", "Cycles predicted", "measured", "Conflicts predicted", "measured", "Verdict"}};
  std::vector<Paragraph> faults;
  for (const Rung& rung : run.rungs) {
    if (!rung.full || !rung.ragged) continue;
    for (const auto& [size, compared] : {std::pair(run.size, &*rung.full), std::pair(run.ragged_size, &*rung.ragged)}) {
      const Judgement& judgement = compared->judgement;
      std::vector<Cell> row = {{compared->prediction ? compared->prediction->name : rung.kernel, Cell::Style::code},
                               number_cell(std::to_string(size))};
      for (const Quantity quantity : {Quantity::cycles, Quantity::conflict_cycles}) {
        const Check* check = judgement.find(quantity);
        row.push_back(number_cell(check != nullptr ? format_count(check->predicted) : ""));
        row.push_back(number_cell(check != nullptr ? format_counter_value(check->measured) : ""));
      }
      row.push_back(verdict_cell(judgement.verdict));
      grid.rows.push_back(std::move(row));
      if (judgement.verdict < Verdict::undecided) continue;
      std::vector<std::string> reasons = judgement.notes;
      for (const Check& check : judgement.checks) {
        if (check.verdict >= Verdict::undecided)
          reasons.push_back(fmt::format("{} {} predicted, {} measured", format_count(check.predicted),
                                        name_of(check.quantity), format_counter_value(check.measured)));
      }
      faults.push_back({fmt::format("{} at n = {}: {}.", rung.kernel, size, fmt::join(reasons, "; ")), true});
    }
  }
  document.emplace_back(grid);
  document.insert(document.end(), faults.begin(), faults.end());
}

void add_method(const LadderRun& run, Document& document) {
  const Rung& any = run.rung("tuned");
  const double bytes = 2.0 * sizeof(float) * run.size * run.size;
  document.emplace_back(Heading{2, "Method"});
  document.emplace_back(
      Paragraph{fmt::format("Each kernel's output was checked against the CPU at n = {} and n = {}. Times are from "
                            "events, outside the profiler: the median of {} launches after {} "
                            "to warm up. Bandwidth counts the bytes read and written. Two times count as different if "
                            "their middle halves do not overlap and their medians are 1% apart.",
                            run.size, run.ragged_size, any.time.repeats, run.warm_ups)});
  // The runtime does not tell of the Infinity Cache, which has up to 256 MiB.
  const bool is_cached = bytes < 4 * std::max(run.cache_bytes, run.vendor == Vendor::amd ? 256 * kMebibyte : 0);
  document.emplace_back(Paragraph{
      fmt::format(
          "The two matrices take {} MiB, and the L2 cache has {}.{}", grouped(bytes / kMebibyte),
          grouped(run.cache_bytes / kMebibyte),
          is_cached
              ? " A cache may hold too much of them for the bandwidths to be those of memory: use a larger --size."
              : ""),
      is_cached});
  document.emplace_back(Grid{
      {"Run", ""},
      {{{"GPU"}, {fmt::format("{} ({}), {} compute units", run.device, run.record.architecture, run.compute_units)}},
       {{"Compiler"}, {run.record.compiler}},
       {{"The verdicts rest on"}, {std::string(name_of(any.full ? any.full->judgement.basis : Basis::none))}},
       {{"Predictions hashed, before the run"}, {run.record.sealed_at}},
       {{"Their SHA-256"}, {run.record.predictions_sha256, Cell::Style::code}}}});
}

}  // namespace

Document ladder_report(const LadderRun& run) {
  Document document = {
      Heading{1, fmt::format("The transpose ladder on {}", run.device)},
      Paragraph{fmt::format(
          "A matrix of {0} x {0} floats, transposed in steps that each change one thing, and then tuned.", run.size)}};
  add_bandwidth(run, document);
  add_rungs(run, document);
  add_experiments(run, document);
  add_tile_warning(run, document);
  add_every_launch(run, document);
  add_method(run, document);
  return document;
}

}  // namespace lds::validate
