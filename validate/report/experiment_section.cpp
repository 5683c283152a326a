#include <fmt/format.h>

#include "support/text.h"
#include "validate/report/sections.h"

namespace lds::validate {
namespace {

/// What separates the padded rung from the copy at one tile size.
class Gap {
 public:
  Gap(const LadderRun& run, int tile)
      : run_(run), tile_(tile), copy_(run.rung("copy", tile)), padded_(run.rung("padded", tile)) {}

  std::string size() const {
    const std::string times = fmt::format("At TILE = {} the padded rung takes {:.0f} µs and the copy {:.0f}", tile_,
                                          padded_.time.median, copy_.time.median);
    return exists() ? fmt::format("{}: a gap of {:.0f} µs.", times, width())
                    : times + ", so there is no gap to explain.";
  }

  std::vector<Cell> staging() const {
    const Rung& staged = run_.rung("staged copy", tile_);
    return row("A copy staged through shared memory", staged, copy_, cost("Staging, with its barrier,", staged));
  }

  std::vector<Cell> order() const {
    const Rung& diagonal = run_.rung("diagonal", tile_);
    std::string finding = "The order of the blocks makes no difference.";
    if (differ_in_time(diagonal, padded_)) {
      const double saved = padded_.time.median - diagonal.time.median;
      finding = saved < 0
                    ? fmt::format("It adds {:.0f} µs, so nothing shows that blocks crowd one memory channel.", -saved)
                    : fmt::format("It saves {}, so the order in which blocks reach memory matters.", share(saved));
    }
    return row("The padded rung, blocks in diagonal order", diagonal, padded_, finding);
  }

  std::vector<Cell> occupancy() const {
    const Rung& held = run_.rung("held copy", tile_);
    const std::string finding =
        copy_.blocks_per_unit <= padded_.blocks_per_unit && !differ_in_time(held, copy_)
            ? fmt::format(
                  "The copy has {} blocks on a compute unit and the padded rung {}, so the tile costs no occupancy.",
                  copy_.blocks_per_unit, padded_.blocks_per_unit)
            : cost(fmt::format("Reserving the memory, with {} blocks on a compute unit for {},", held.blocks_per_unit,
                               copy_.blocks_per_unit),
                   held);
    return row("A copy held to the padded rung's occupancy", held, copy_, finding);
  }

 private:
  bool exists() const { return width() > 0 && differ_in_time(padded_, copy_); }
  double width() const { return padded_.time.median - copy_.time.median; }

  std::string share(double microseconds) const {
    std::string time = fmt::format("{:.0f} µs", microseconds);
    if (!exists()) return time;
    return microseconds > width() ? time + ", more than the whole gap"
                                  : fmt::format("{}, {:.0f}% of the gap", time, 100 * microseconds / width());
  }

  std::string cost(const std::string& what, const Rung& slower_copy) const {
    const double added = slower_copy.time.median - copy_.time.median;
    return fmt::format("{} {}.", what,
                       added > 0 && differ_in_time(slower_copy, copy_) ? "takes " + share(added)
                                                                       : "takes no time that can be measured");
  }

  static std::vector<Cell> row(const std::string& experiment, const Rung& rung, const Rung& against,
                               const std::string& finding) {
    return {{experiment},
            number_cell(grouped(rung.bandwidth)),
            {fmt::format("{} the {} rung", speed_against(rung, against), against.step)},
            {finding}};
  }

  const LadderRun& run_;
  int tile_;
  const Rung& copy_;
  const Rung& padded_;
};

}  // namespace

void add_experiments(const LadderRun& run, Document& document) {
  document.emplace_back(Heading{2, "What is left between the padded rung and the copy"});
  for (const int tile : kTiles) {
    const Gap gap(run, tile);
    document.emplace_back(Paragraph{gap.size()});
    document.emplace_back(
        Grid{{"Experiment", "GB/s", "Speed", "What it shows"}, {gap.staging(), gap.order(), gap.occupancy()}});
  }
  const Rung& copy = run.rung("copy", kTiles[0]);
  document.emplace_back(
      Paragraph{fmt::format("The copy at TILE = {}, with one element for each thread, is itself {} the ceiling.",
                            copy.tile, speed_against(copy, run.ceiling()))});
}

}  // namespace lds::validate
