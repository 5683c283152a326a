// Times lds-lint beside the compilers and beside itself. docs/speed.md has the method.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "support/input_error.h"
#include "support/text.h"
#include "tests/benchmark/edited_copy.h"
#include "tests/benchmark/race.h"
#include "tests/benchmark/source_list.h"
#include "tests/benchmark/sources.h"
#include "tests/benchmark/table.h"

namespace lds::benchmark {
namespace {

namespace fs = std::filesystem;

constexpr unsigned kManyRounds = 15;
constexpr unsigned kFewRounds = 3;

/// The first edit also precompiles headers, which later edits do not. For an edit to a header those are only the
/// standard ones, which hardly show in a longer run.
constexpr double kSecondsToEditTwice = 10;

const Path kProject = LDS_SOURCE_DIR;
const Path kLadder = kProject / "tests/data/cases/ladder.cu";

using NamedRaces = std::vector<std::pair<Race, std::string>>;

/// Prints the race with the median ratio, and that with the worst.
void print_median_and_worst(const std::string& work, const std::string& beside, NamedRaces races, double for_median,
                            double for_worst) {
  std::ranges::sort(races, {}, [](const auto& each) { return each.first.ratio; });
  const auto& [middle, middle_name] = races[races.size() / 2];
  print_faster(fmt::format("Of {} {}, the median (`{}`)", races.size(), work, middle_name), beside, middle, for_median);
  print_faster(fmt::format("The slowest of them (`{}`)", races.back().second), beside, races.back().first, for_worst);
}

/// One long file that fails must not cost the rows of the others.
void print_failure(const Path& file, const InputError& error) {
  fmt::print(stderr, "{}\n", error.what());
  print_skipped(fmt::format("`{}`", file.filename().string()), "**a run has failed**");
}

Words lint(const Words& words) { return Words{LDS_LINT, "--fail-on=never"} + words; }

class Benchmark {
 public:
  explicit Benchmark(const Path& scratch) : scratch_(scratch), cache_(scratch / "cache"), primed_(scratch / "primed") {
    setenv("LDS_CACHE_DIR", cache_.c_str(), 1);
    run_once({{lint({write("empty.cu", ""), write("empty.hip", "")})}});
    fs::rename(cache_, primed_);
    fs::copy(kLadder.parent_path() / "buffers.h", scratch);
  }

  void against_compilers() const {
    against("`ladder.cu`", kLadder, "`nvcc -O3 -arch=sm_90 -c`", {"nvcc", "-O3", "-arch=sm_90", "-c"});
    against("`transpose.hip` for gfx942", kProject / "examples/transpose.hip", "`hipcc -O3 -c` for gfx90a",
            {"hipcc", "-O3", "--offload-arch=gfx90a", "-c"});
  }

  void confirming(const std::vector<ListedSource>& sources) const {
    if (!find_program("nvcc") || !find_program("nvdisasm")) {
      print_skipped("`--confirm`", "it takes nvcc and nvdisasm");
      return;
    }
    std::vector<ListedSource> files = {{kLadder.parent_path(), kLadder.filename()}};
    files.insert(files.end(), sources.begin(), sources.end());
    for (const auto& [folder, path, flags] : files) {
      const Contender nvcc = compiling("nvcc", {folder, path, Words{"-arch=sm_90"} + flags});
      print_no_slower(fmt::format("`--confirm --no-advice` on `{}`", path.filename().string()), "`nvcc -O3 -c`",
                      race(afresh(Words{"--confirm", "--no-advice", path, "--"} + flags, folder), nvcc, kFewRounds),
                      1.3);
    }
  }

  void after_edits(const std::vector<ListedSource>& sources) const {
    NamedRaces races;
    for (const ListedSource& source : sources) {
      if (!find_program("nvcc")) break;
      EditedCopy copy(source, scratch_ / "copy");
      run_first(copy);
      const Contender edited = editor_of(copy);
      run_once(edited);
      races.emplace_back(race(edited, compiling("nvcc", source), kFewRounds), source.path.filename());
    }
    if (races.empty()) {
      print_skipped("Listed files after an edit", "it takes nvcc and a list of files");
      return;
    }
    print_median_and_worst("files after an edit", "`nvcc -O3 -c`", races, 20, 1);
    const auto& [largest, largest_name] =
        *std::ranges::max_element(races, {}, [](const auto& each) { return each.first.own.megabytes; });
    print_memory(fmt::format("The largest of them (`{}`)", largest_name), largest.own, 300);
  }

  /// These take too long for several rounds. The run after an edit has the cache that the first run has left.
  void production(const std::vector<ListedSource>& sources, const std::string& files,
                  const std::string& compiler) const {
    if (sources.empty() || !find_program(compiler)) {
      print_skipped("The " + files, fmt::format("it takes {} and a list of files", compiler));
      return;
    }
    NamedRaces first;
    NamedRaces edited;
    for (const ListedSource& source : sources) {
      const Path& path = source.path;
      try {
        const Cost theirs = run_once(compiling(compiler, source));
        const auto beside_theirs = [&](const Cost& ours) { return Race{ours, theirs, ours.seconds / theirs.seconds}; };
        EditedCopy copy(source, scratch_ / "copy");
        const Race cold = beside_theirs(run_first(copy));
        if (!copy.edits_header() || cold.own.seconds < kSecondsToEditTwice) run_once(editor_of(copy));
        edited.emplace_back(beside_theirs(run_once(editor_of(copy))), path.filename());
        first.emplace_back(cold, path.filename());
        fmt::print(stderr, "{}: {:.1f} s with an empty cache, {:.1f} s after an edit, and {:.1f} s to compile\n",
                   path.filename().string(), first.back().first.own.seconds, edited.back().first.own.seconds,
                   theirs.seconds);
      } catch (const InputError& error) {
        print_failure(path, error);
      }
    }
    if (first.empty()) return;
    const std::string beside = fmt::format("`{} -O3 -c`", compiler);
    print_median_and_worst(files + " with an empty cache", beside, first, 3, 1.5);
    print_median_and_worst(files + " after an edit", beside, edited, 8, 1.5);
  }

  void large_files(const std::vector<ListedSource>& sources) const {
    if (sources.empty()) print_skipped("The largest files", "it takes a list of files");
    for (const auto& [folder, path, flags] : sources) {
      try {
        const Cost cost = run_once(afresh(Words{path, "--"} + flags, folder));
        print_seconds(fmt::format("`{}`", path.filename().string()), cost, 120);
        print_memory("The same", cost, 4000);
      } catch (const InputError& error) {
        print_failure(path, error);
      }
    }
  }

  void shared_includes() const {
    write_repository(scratch_ / "hundred", 100);
    print_no_slower("100 generated files that share their includes", "one of them",
                    race(afresh({"hundred"}, scratch_), afresh({"hundred/part0.cu"}, scratch_), kFewRounds), 30);
  }

  void by_size() const {
    const Path guarded = kProject / "tests/data/sizes/guarded_ladder.cu";
    const Path gemm = kProject / "tests/data/sizes/tiled_gemm.cu";
    const Path pipelined = kProject / "tests/data/sizes/pipelined_gemm.cu";
    for (const auto& [file, n] :
         {std::pair(kLadder, 32768), {guarded, 32767}, {gemm, 8192}, {gemm, 8191}, {pipelined, 8192}}) {
      const std::string source = read_bytes(file);
      print_no_slower(fmt::format("`{}` at n = {}", file.filename().string(), n), "n = 256",
                      race(afresh({write("large.cu", with_size(source, n))}),
                           afresh({write("small.cu", with_size(source, 256))}), kManyRounds),
                      1.2);
    }
  }

  void spent_budget() const {
    print_seconds("A kernel that spends the budget of steps",
                  run_once(afresh({kProject / "tests/data/sizes/spent_budget.cu"})), 12);
  }

  void by_kernels() const {
    const Race kernels = race(afresh({write("thousand.cu", many_kernels(0, 1000))}),
                              afresh({write("hundred.cu", many_kernels(0, 100))}), kFewRounds);
    print_no_slower("A file with 1,000 kernels", "one with 100", kernels, 11);
    print_memory_growth("The same", "one with 100", kernels, 11);
  }

  void repositories(const std::vector<ListedSource>& sources) const {
    constexpr unsigned kFiles = 40;
    write_repository(scratch_ / "repository", kFiles);
    repository(fmt::format("{} generated files", kFiles), {scratch_, "repository"});
    for (const ListedSource& source : sources) repository(fmt::format("`{}`", source.path.string()), source);
  }

  void diff_and_memory() const {
    const Race diff = race(afresh({"--diff", kLadder}), afresh({kLadder}), kManyRounds);
    print_no_slower("`--diff` on `ladder.cu`", "linting it", diff, 5);
    print_memory("`ladder.cu`", diff.other, 300);
    if (find_program("nvcc")) {
      print_memory("`libraries.cu`, with CUB", run_once(afresh({kLadder.parent_path() / "libraries.cu"})), 1000);
    } else {
      print_skipped("`libraries.cu`, with CUB", "there is no CUDA toolkit");
    }
  }

 private:
  std::string write(const std::string& name, const std::string& text) const {
    write_bytes(scratch_ / name, text);
    return scratch_ / name;
  }

  /// With a cache that has only seen empty files.
  Contender afresh(const Words& words, const Path& folder = {}) const {
    return {{lint(words), folder}, [this] {
              fs::remove_all(cache_);
              fs::copy(primed_, cache_);
            }};
  }

  /// The flags come first, because Clang applies `-x` only to the files that follow it.
  Contender compiling(const std::string& compiler, const ListedSource& source) const {
    return {
        {Words{compiler, "-O3", "-c"} + source.flags + Words{source.path, "-o", scratch_ / "out.o"}, source.folder}};
  }

  /// Lints a copy with an empty cache, which tells it where its first kernel is.
  Cost run_first(EditedCopy& copy) const {
    const auto& [folder, path, flags] = copy.source();
    fs::remove_all(cache_);
    Cost cost = run_once({{lint(Words{"--format=json", path, "--"} + flags), folder}});
    copy.choose_kernel(cost.output);
    return cost;
  }

  static Contender editor_of(EditedCopy& copy) {
    const auto& [folder, path, flags] = copy.source();
    return {{lint(Words{path, "--"} + flags), folder}, [&copy] { copy.edit(); }};
  }

  void against(const std::string& work, const Path& file, const std::string& beside, const Words& compiler) const {
    if (!find_program(compiler.front())) {
      print_skipped(work, "there is no " + compiler.front());
      return;
    }
    print_faster(work, beside, race(afresh({file}), {{compiler + Words{file, "-o", scratch_ / "out.o"}}}, kManyRounds),
                 20);
  }

  void repository(const std::string& name, const ListedSource& source) const {
    const Contender first = afresh(Words{source.path, "--"} + source.flags, source.folder);
    if (available_cores() >= 2) {
      print_faster(name + " on 2 cores", "1 core",
                   race({first.command, first.prepare, 2}, {first.command, first.prepare, 1}, kFewRounds), 1.8);
    } else {
      print_skipped(name + " on 2 cores", "there is only one");
    }
    print_faster(name + " again", "the first run", race({first.command}, first, kFewRounds), 20);
  }

  Path scratch_;
  Path cache_;
  Path primed_;
};

void run(const Words& arguments) {
  if (arguments.empty() || arguments.size() > 2) throw InputError("usage: scripts/benchmark [LIST]");
  SourceList sources = arguments.size() == 2 ? read_list(arguments[1]) : SourceList();
  const Benchmark benchmark(arguments[0]);
  print_heading();
  benchmark.against_compilers();
  benchmark.after_edits(sources[Section::edited]);
  benchmark.confirming(sources[Section::confirmed]);
  benchmark.by_size();
  benchmark.by_kernels();
  benchmark.spent_budget();
  benchmark.repositories(sources[Section::folders]);
  benchmark.shared_includes();
  benchmark.diff_and_memory();
  benchmark.production(sources[Section::production], "production CUDA files", "nvcc");
  benchmark.production(sources[Section::production_hip], "production HIP files", "clang++");
  benchmark.large_files(sources[Section::large]);
}

}  // namespace
}  // namespace lds::benchmark

int main(int argc, char** argv) {
  try {
    lds::benchmark::run({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "benchmark: %s\n", error.what());
    return 2;
  }
}
