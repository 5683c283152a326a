#include "validate/try/verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "support/table.h"
#include "support/text.h"
#include "validate/compare/kernel_name.h"

namespace lds::validate {
namespace {

/// A change in time that is smaller than this share is taken for noise.
constexpr double kLeastChange = 0.02;

/// One kernel in one of the two programs.
struct KernelFigures {
  double median = 0;  ///< In nanoseconds, for all its launches in one run.
  double spread = 0;  ///< Between the middle half of the runs, as a share of that.
  Verdict counters = Verdict::agrees;
  std::optional<double> conflicts;  ///< None if the profiler has not counted them.
};

/// None if the program does not launch it.
std::optional<KernelFigures> figures_of(const std::string& kernel, const Measurements& measured) {
  KernelFigures figures;
  std::set<std::string> names;
  for (const auto& [launch, prediction, judgement] : measured.counters.launches) {
    if (!prediction || prediction->name != kernel) continue;
    names.insert(KernelName(launch.name).qualified);
    figures.counters = std::max(figures.counters, judgement.verdict);
    const Check* check = judgement.find(Quantity::conflict_cycles) != nullptr
                             ? judgement.find(Quantity::conflict_cycles)
                             : judgement.find(Quantity::excess_cycles);
    if (check != nullptr) figures.conflicts = figures.conflicts.value_or(0) + check->measured.value;
  }
  std::vector<double> sums;
  for (const KernelTimes& run : measured.times) {
    sums.push_back(0);
    for (const std::string& name : names) sums.back() += run.contains(name) ? run.at(name) : 0;
  }
  std::ranges::sort(sums);
  if (sums.empty() || sums.front() == 0) return std::nullopt;
  figures.median = sums[sums.size() / 2];
  figures.spread = (sums[(sums.size() - 1) - (sums.size() / 4)] - sums[sums.size() / 4]) / figures.median;
  return figures;
}

std::string conflicts_of(const KernelFigures& figures) { return figures.conflicts ? grouped(*figures.conflicts) : "-"; }

class Judge {
 public:
  Judge(const EditPlan& plan, const Measurements& before, const Measurements& after)
      : plan_(plan), before_(before), after_(after) {}

  /// Adds the edit's kernels to the table, and returns the advice.
  std::string judge(const PlannedEdit& edit, std::size_t number, OutputVerdict::Kind output) {
    bool is_launched = false;
    bool is_faster = false;
    bool is_slower = false;
    for (const std::string& kernel : std::set(edit.kernels.begin(), edit.kernels.end())) {
      const std::optional<KernelFigures> was = figures_of(kernel, before_);
      const std::optional<KernelFigures> is =
          figures_of(plan_.new_names.contains(kernel) ? plan_.new_names.at(kernel) : kernel, after_);
      if (!was || !is) continue;
      const double change = (is->median / was->median) - 1;
      const double noise = std::max({kLeastChange, was->spread, is->spread});
      const Verdict counters = std::max(was->counters, is->counters);
      is_launched = true;
      is_faster |= change < -noise;
      is_slower |= change > noise;
      has_fault_ |= counters == Verdict::differs;
      table_.push_back({std::to_string(number), shortened(kernel), std::string(name_of(counters)), conflicts_of(*was),
                        conflicts_of(*is), fmt::format("{:.1f}", was->median / 1000),
                        fmt::format("{:.1f}", is->median / 1000), fmt::format("{:+.1f}%", 100 * change)});
    }
    has_fault_ |= is_slower;
    if (output == OutputVerdict::Kind::differs)
      return plan_.edits.size() == 1 ? "drop it: it changes the output"
                                     : "do not keep it yet: it or another edit changes the output";
    if (!is_launched) return "not judged: the program launches none of its kernels";
    if (is_slower)
      return is_faster ? "weigh it: one of its kernels is faster, and another slower" : "drop it: it is slower";
    if (!is_faster) return "leave it: it makes no difference in time";
    if (output == OutputVerdict::Kind::same) return "keep it: it is faster";
    return edit.is_safe ? "keep it: it is faster, and safe"
                        : "keep it once you have checked the results: it is faster, but unsafe";
  }

  const std::vector<std::vector<std::string>>& table() const { return table_; }
  bool has_fault() const { return has_fault_; }

 private:
  const EditPlan& plan_;
  const Measurements& before_;
  const Measurements& after_;
  std::vector<std::vector<std::string>> table_ = {
      {"edit", "kernel", "counters", "conflicts before", "after", "microseconds before", "after", "change"}};
  bool has_fault_ = false;
};

}  // namespace

TryResult judge_edits(const EditPlan& plan, const Measurements& before, const Measurements& after,
                      const OutputVerdict& output, const Path& folder) {
  constexpr std::size_t kColumnsOfWords = 3;
  Judge judge(plan, before, after);
  std::vector<std::string> advice;
  for (std::size_t number = 1; const PlannedEdit& edit : plan.edits) {
    advice.push_back(fmt::format("edit {} at {}: {}", number, edit.place, edit.message));
    advice.push_back(fmt::format("  {} ({})", judge.judge(edit, number, output.kind),
                                 (folder / fmt::format("edit-{}.patch", number)).string()));
    ++number;
  }
  std::vector<std::string> lines = table_lines(judge.table(), kColumnsOfWords);
  lines.insert(lines.end(), {"", output.words, ""});
  lines.insert(lines.end(), advice.begin(), advice.end());
  if (output.kind == OutputVerdict::Kind::differs && plan.edits.size() > 1)
    lines.emplace_back("to find the edit that changes the output, try one kernel at a time with --kernel");
  TryResult result{.has_fault = judge.has_fault() || output.kind == OutputVerdict::Kind::differs};
  for (const std::string& line : lines) result.text += printable_line(line) + "\n";
  return result;
}

}  // namespace lds::validate
