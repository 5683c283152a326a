#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <regex>

#include "tests/support/browser.h"
#include "tests/validate/support.h"
#include "validate/drive/sha256.h"

namespace lds::test {
namespace {

using Catch::Contains;

/// A copy of the files of the H100's run, without what is made from them.
struct Recording : ScratchFolder {
  Recording() {
    for (const char* name : {"run.json", "predictions.json", "timings.json", "counters.csv"})
      write(name, original(name));
  }

  static std::string original(const std::string& name) { return read_file(project_path("docs/ladder/h100/" + name)); }
  std::string file(const std::string& name) const { return read_file(path() / name); }
  Result report() const { return validate({"report", path()}); }

  void set_time(const std::string& step, int tile, int microseconds) const {
    const std::regex times(fmt::format(R"(("step": "{}", "tile": {}, [^\[]*\[)[^\]]*)", step, tile));
    write("timings.json", std::regex_replace(file("timings.json"), times, fmt::format("$1 {}", microseconds)));
  }

  /// As if they had been so from the start.
  void reseal(const std::string& predictions) const {
    write("run.json", replaced(file("run.json"), sha256(file("predictions.json")), sha256(predictions)));
    write("predictions.json", predictions);
  }
};

TEST_CASE_METHOD(Recording, "the report in the docs is what its files give, and every rung agrees") {
  const Result result = report();
  CHECK(result.status == 0);
  CHECK_THAT(result.output, Contains("36 launches: 36 agree exactly"));
  std::size_t files = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(project_path("docs/ladder/h100"))) {
    const std::string name = entry.path().lexically_relative(project_path("docs/ladder/h100"));
    CAPTURE(name);
    files += entry.is_regular_file() ? 1 : 0;
    CHECK((!entry.is_regular_file() || file(name) == original(name)));
  }
  CHECK(files == 14);
  CHECK_THAT(read_file(project_path("README.md")), Contains("(docs/ladder/h100/figures/bandwidth.svg)"));
}

TEST_CASE_METHOD(Recording, "a mismatch stays in the report") {
  write("counters.csv", replaced(original("counters.csv"), "276,824,064", "279,592,305"));
  CHECK(report().status == 1);
  CHECK_THAT(file("report.md"), Contains("on 35 of 36 launches. Mismatch: transpose\\_tiled\\<32\\> at n = 16384") &&
                                    Contains("| 276,824,064 | 279,592,305 | **DIFFERS** |") &&
                                    Contains("measured, they fall from 262,815,089 to 0"));
}

TEST_CASE_METHOD(Recording, "predictions that changed after the run, or counters that lack a rung, give no report") {
  SECTION("predictions") { write("predictions.json", original("predictions.json") + " "); }
  SECTION("counters") { write("counters.csv", replaced(original("counters.csv"), "transpose_tuned", "other")); }
  SECTION("timings") { write("timings.json", original("timings.json").substr(0, 3000)); }
  CHECK(report().status == 2);
  CHECK_FALSE(std::filesystem::exists(path() / "report.html"));
}

TEST_CASE_METHOD(Recording, "the verdicts follow the times") {
  const std::array sentences = {"The ceiling is the runtime copy", "The fastest transpose (naive, TILE = 32)",
                                "so the order in which blocks reach memory matters", "so there is no gap to explain",
                                "Reserving the memory, with 2 blocks"};
  for (const char* sentence : sentences) CHECK_THAT(original("report.md"), !Contains(sentence));
  CHECK_THAT(original("report.md"), Contains("the wrong way round"));
  set_time("runtime copy", 0, 600);
  set_time("naive", 32, 650);
  set_time("diagonal", 32, 1200);
  set_time("held copy", 32, 1200);
  set_time("padded", 16, 900);
  REQUIRE(report().status == 0);
  for (const char* sentence : sentences) CHECK_THAT(file("report.md"), Contains(sentence));
  CHECK_THAT(file("report.md"), !Contains("the wrong way round"));
}

TEST_CASE_METHOD(Recording,
                 "in a browser the report fits, draws its charts, fetches nothing, and shows markup as text") {
  const std::string markup = "<img src=x onerror=f()></svg>|[a](b)";
  write("timings.json", replaced(original("timings.json"), "NVIDIA H100", markup));
  reseal(replaced(original("predictions.json"), "tile[threadIdx.x][threadIdx.y]", markup));
  REQUIRE(report().status == 0);
  CHECK_THAT(file("report.md"), Contains("\\<img src=x") && Contains("\\|\\[a\\](b)") && !Contains(" <img"));

  const std::optional<std::string> page = in_browser(file("report.html") + R"(<script>
    const all = query => [...document.querySelectorAll(query)];
    const inside = (a, b) => a.left >= b.left - 1 && a.right <= b.right + 1 && a.top >= b.top - 1 && a.bottom <= b.bottom + 1;
    const box = element => element.getBoundingClientRect();
    document.body.textContent = JSON.stringify({
      charts: all('svg').filter(svg => box(svg).width > 200 && box(svg).height > 100).length,
      clipped: all('svg text, svg rect').filter(mark => !inside(box(mark), box(mark.ownerSVGElement))).length,
      wide: document.documentElement.scrollWidth > innerWidth,
      foreign: all('img, link, [src], [href]').length + performance.getEntriesByType('resource').length,
      shown: all('h1, code').filter(element => element.textContent.includes('onerror')).length > 1});
  </script>)",
                                                     GENERATE(1200, 500));
  if (page) CHECK_THAT(*page, Contains(R"({"charts":8,"clipped":0,"wide":false,"foreign":0,"shown":true})"));
}

}  // namespace
}  // namespace lds::test
