// How often a file is parsed, and how its time is shared out.

#include <catch2/catch.hpp>

#include "analyzer/driver/fix_search.h"
#include "support/text.h"
#include "tests/fix/support.h"
#include "tests/support/command.h"

namespace lds::test {
namespace {

using Catch::Contains;

constexpr const char* kThreeTiles = R"(__global__ void k(float* p) {
  __shared__ float a[32][32], b[32][32], c[32][32];
  const int x = threadIdx.x, y = threadIdx.y;
  a[y][x] = p[x]; b[y][x] = p[x + 32]; c[y][x] = p[x + 64];
  __syncthreads();
  p[y * 32 + x] = a[x][y] * b[x][y] + c[x][y];
}
)";
constexpr const char* kLaunch = "void f(float* p) { k<<<1, dim3(32, 32)>>>(p); }\n";
constexpr const char* kBrokenLaunch = "void f(Tensor t) { k<<<1, dim3(32, 32)>>>(t.pointer()); }\n";

std::size_t lines_with(const std::string& text, const std::string& part) {
  return std::ranges::count_if(split(text, '\n'), [&](const std::string& line) { return contains(line, part); });
}

std::size_t edits_in(const Report& report) { return std::ranges::count(report.fixes, Fix::Kind::edit, &Fix::kind); }

TEST_CASE("a clean file is parsed once") {
  CHECK(lines_with(lint_body("s[t] = 1;", "--dump parses").dump, "parse ") == 1);
}

TEST_CASE("three arrays, a device-side macro and two architectures take eight parses") {
  const Report report = lint_source("#ifdef __CUDA_ARCH__\n#endif\n" + std::string(kThreeTiles) + kLaunch,
                                    "--dump parses --arch sm_90 --arch gfx942");
  CAPTURE(report.dump);
  CHECK(edits_in(report) == 3);
  CHECK(lines_with(report.dump, "to analyse it") == 4);
  CHECK(lines_with(report.dump, "to try an edit, as an earlier pass settled") == 4);
  CHECK(lines_with(report.dump, "test.cu on ") == 8);
}

TEST_CASE("a later pass takes one parse, however many the first took") {
  const Edited edited("// __CUDA_ARCH__\n" + std::string(kThreeTiles) + kBrokenLaunch, "--dump parses --arch sm_90");
  const std::string& dump = edited.report.dump;
  CAPTURE(dump);
  CHECK(edited.report.applied.size() == 3);
  CHECK(edited.report.kernels.at(0).launched_at);
  CHECK(lines_with(dump, "with mended launches") == 1);
  CHECK(lines_with(dump, "for the host's own view") == 1);
  // One trial for the three arrays, and the analysis of the edited file.
  CHECK(lines_with(dump, "as an earlier pass settled") == 2);
  CHECK(lines_with(dump, "test.cu on ") == 5);
}

TEST_CASE("an edit and the repair of a launch may share a line, in either order") {
  const std::string kernel =
      "__global__ void k(float* p) { __shared__ float a[32][32]; a[threadIdx.y][threadIdx.x] = p[0]; "
      "__syncthreads(); p[threadIdx.x] = a[threadIdx.x][threadIdx.y]; }";
  const std::string launch = " void f(Tensor t) { k<<<1, dim3(32, 32)>>>(t.pointer()); } ";
  const Edited edited(GENERATE_COPY(kernel + launch, "__global__ void k(float*);" + launch + kernel), "--dump parses");
  CHECK_THAT(edited.text, Contains("a[32][32 + 1]") && Contains("t.pointer()"));
  CHECK(!edited.has_warning());
  CHECK(lines_with(edited.report.dump, "as the first parse") == 1);
}

TEST_CASE("a launch that only the host side shows holds for the trials, and moves with the edit") {
  const Edited edited("__global__ void k(float* out) {\nconst int x = threadIdx.x, y = threadIdx.y;\n" +
                      transposing("[16][16]") +
                      "}\n#ifndef __CUDA_ARCH__\nvoid f(float* p) { k<<<1, dim3(16, 16)>>>(p); }\n#endif\n");
  REQUIRE(edited.report.applied.size() == 1);
  const std::string before_launch = edited.text.substr(0, edited.text.find("<<<"));
  CHECK(std::cmp_equal(edited.report.kernels.at(0).launched_at.value().line,
                       std::ranges::count(before_launch, '\n') + 1));
  CHECK(std::ranges::count(before_launch, '\n') > 8);
}

TEST_CASE("the search for fixes gets only the time that the analysis has left") {
  const std::vector<Input> inputs = {{{"test.cu", std::string(kThreeTiles) + kLaunch}}};
  const LintOptions options = options_from("--no-cache");
  JobRunner runner(options);
  Analysis analysis = analyse(inputs, options, runner);
  CHECK(runner.time().left_for(inputs.data()) < options.workers.limits.seconds);

  const bool is_spent = GENERATE(false, true);
  if (is_spent) runner.time().charge(inputs.data(), options.workers.limits.seconds);
  std::vector<Fix> fixes = find_fixes(analysis.files, analysis.texts, options, runner);
  const Report report = make_report(std::move(analysis), std::move(fixes), options, runner);
  CHECK(report.failures.empty());
  CHECK(report.findings.size() == 3);
  CHECK(edits_in(report) == (is_spent ? 0 : 3));
  if (is_spent) CHECK(report.fixes.at(2).refusal.value().kind == Refusal::Kind::out_of_time);
}

TEST_CASE("a file whose time is spent gets no further job, and another file is not held to its account") {
  const std::vector<Input> inputs = {{{"a.cu", kThreeTiles}}, {{"b.cu", kernel_with("s[t] = 1;")}}};
  const LintOptions options = options_from("--no-cache");
  JobRunner runner(options);
  runner.time().charge(inputs.data(), options.workers.limits.seconds);
  const Analysis analysis = analyse(inputs, options, runner);
  CHECK(analysis.files.at(0).result.ran_out_of_time);
  CHECK(analysis.files.at(1).result.launches.size() == 1);
}

TEST_CASE("time is kept back for the analysis of the edited source") {
  const Input file;
  TimeBudget time([](const Input&) { return 100; });
  time.charge(&file, GENERATE(0, 30));
  const double left = time.left_for(&file);
  time.reserve();
  CHECK(time.left_for(&file) == (left == 100 ? 50 : 25));
  time.release();
  CHECK(time.left_for(&file) == left);
}

TEST_CASE("the dumps show each stage, and leave the report as it is") {
  const std::string source = warp_kernel("s[t * 2] = data[t];");
  const std::string command = "--stdin-filename k.cu --format json ";
  const Outcome plain = lds_lint(command, source);
  CHECK(plain.errors.empty());
  const Outcome dumped = lds_lint(command + "--dump ir,instructions --dump patterns", source);
  CHECK(dumped.output == plain.output);
  CHECK_THAT(dumped.errors, Contains("== IR of k on sm_90") && Contains("@lds.b.thread_index") &&
                                Contains("#1 at 3:1: shared store, 4 bytes, STS, 's'") &&
                                Contains("#1 x1: lanes 0-31 at bytes 0, 8, ..., 248; cycles: 2"));
  CHECK_THAT(lds_lint(command + "--dump sass", source).errors,
             Contains("--dump takes parses, ir, instructions or patterns"));
}

TEST_CASE("a run with no fork gives the same report") {
  const std::string source = std::string(kThreeTiles) + kLaunch;
  const std::string command = "--stdin-filename k.cu --no-cache --arch sm_90 --arch gfx942 --format json";
  const Outcome forked = lds_lint(command, source);
  CHECK(forked.status == ExitStatus::findings);
  CHECK(lds_lint(command + " --no-fork", source).output == forked.output);
}

TEST_CASE("a file that reads no edited text is not analysed again") {
  const std::vector<Input> inputs = {{{"a.cu", std::string(kThreeTiles) + kLaunch}},
                                     {{"other.cu", "__global__ void j(int* p) { *p = 1; }"}}};
  const FixedSources fixed = lint_and_fix(inputs, options_from("--dump parses"));
  CHECK(fixed.report.applied.size() == 3);
  CHECK(fixed.report.kernels.size() == 2);
  CHECK(lines_with(fixed.report.dump, "other.cu") == 1);
}

}  // namespace
}  // namespace lds::test
