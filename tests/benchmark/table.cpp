#include "tests/benchmark/table.h"

#include <fmt/format.h>

#include <cstdio>

namespace lds::benchmark {
namespace {

std::string duration(double seconds) {
  return seconds < 1 ? fmt::format("{:.0f} ms", seconds * 1000) : fmt::format("{:.1f} s", seconds);
}

std::string durations(const Race& race) { return duration(race.own.seconds) + " / " + duration(race.other.seconds); }

void print_row(const std::string& work, const std::string& beside, const std::string& figures,
               const std::string& result, const std::string& target, bool is_met) {
  fmt::print("| {} | {} | {} | {} | {}{} |\n", work, beside, figures, result, target, is_met ? "" : ": **missed**");
  std::fflush(stdout);
}

}  // namespace

void print_heading() { fmt::print("| Work | Beside | Measured | Ratio | Target |\n|---|---|---|---|---|\n"); }

void print_faster(const std::string& work, const std::string& beside, const Race& race, double least_factor) {
  const double factor = 1 / race.ratio;
  print_row(work, beside, durations(race), fmt::format("{:.3g} times faster", factor),
            fmt::format("at least {}", least_factor), factor >= least_factor);
}

void print_no_slower(const std::string& work, const std::string& beside, const Race& race, double most_factor) {
  print_row(work, beside, durations(race), fmt::format("{:.2f} times the time", race.ratio),
            fmt::format("at most {}", most_factor), race.ratio <= most_factor);
}

void print_seconds(const std::string& work, const Cost& cost, double most_seconds) {
  print_row(work, "", duration(cost.seconds), "", fmt::format("under {} s", most_seconds), cost.seconds < most_seconds);
}

void print_memory(const std::string& work, const Cost& cost, double most_megabytes) {
  print_row(work, "", fmt::format("{:.0f} MB", cost.megabytes), "", fmt::format("under {} MB", most_megabytes),
            cost.megabytes < most_megabytes);
}

void print_memory_growth(const std::string& work, const std::string& beside, const Race& race, double most_factor) {
  const double factor = race.own.megabytes / race.other.megabytes;
  print_row(work, beside, fmt::format("{:.0f} MB / {:.0f} MB", race.own.megabytes, race.other.megabytes),
            fmt::format("{:.2f} times the memory", factor), fmt::format("at most {}", most_factor),
            factor <= most_factor);
}

void print_skipped(const std::string& work, const std::string& why) {
  print_row(work, "", "not measured: " + why, "", "", true);
}

}  // namespace lds::benchmark
