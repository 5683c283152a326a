// If a number in the source already sets the layout, the edit changes that number and nothing else.

#include <catch2/catch.hpp>

#include <fmt/format.h>
#include "tests/fix/support.h"
#include "tests/support/command.h"

namespace lds::test {
namespace {

using Catch::Contains;

std::string flat_transposing(const std::string& pitch, const std::string& more = "") {
  return fmt::format(
      "  __shared__ float tile[32 * {0}];\n  tile[y * {0} + x] = out[y * 32 + x];\n  __syncthreads();\n"
      "  out[y * 32 + x] = tile[x * {0} + y];\n{1}",
      pitch, more);
}

std::string templated(const std::string& parameters, const std::string& body, const std::string& host) {
  return "template <" + parameters +
         "> __global__ void k(float* out) {\n  const int x = threadIdx.x, y = threadIdx.y;\n" + body +
         "}\nvoid host(float* p) {\n" + host + "\n}\n";
}

TEST_CASE("a macro or a constant that sets the pitch gets another value") {
  const auto [before, after] = GENERATE(table<std::string, std::string>({
      {"#define PAD 0", "#define PAD 1"},
      {"constexpr unsigned PAD = 2u;", "constexpr unsigned PAD = 1u;"},
      {"#define NONE 0\nconst int PAD = NONE;", "#define NONE 1\nconst int PAD = NONE;"},
      {"struct Traits { static constexpr int pad = 0; };\n#define PAD Traits::pad",
       "struct Traits { static constexpr int pad = 1; };\n#define PAD Traits::pad"},
  }));
  for (const std::string& body : {transposing("[32][32 + PAD]"), flat_transposing("(32 + PAD)")})
    CHECK(Edited(before + "\n" + launched(body)).text == after + "\n" + launched(body));
}

TEST_CASE("a pitch that has a name of its own is changed where it is defined") {
  const auto edited = [](const std::string& definition) {
    return Edited("#define N 32\n" + definition + "\n" + launched(flat_transposing("PITCH", "  out[N] = 0;"))).text;
  };
  CHECK_THAT(edited("#define PITCH 32"), Contains("#define PITCH 33\n"));
  CHECK_THAT(edited("#define PITCH 32  // ROWS * 2"), Contains("#define PITCH (32 + 1)  //"));
  CHECK_THAT(edited("#define PITCH N"), Contains("#define PITCH (N + 1)\n"));
  CHECK_THAT(edited("#define PITCH (N << 0)"), Contains("#define PITCH ((N << 0) + 1)\n"));
  CHECK_THAT(edited("constexpr int PITCH = N + 2;"), Contains("PITCH = N + 1;"));
}

TEST_CASE("a constant that does anything else is no knob") {
  const std::string use =
      GENERATE("  out[PAD] = 1;", "  out[0] *= PAD + 1.5f;", "  for (int i = 0; i < PAD; ++i) out[i] = 0;",
               "  float own[4 + PAD]; own[n] = 1; out[1] = sizeof own;");
  INFO(use);
  const Edited edited("#define PAD 0\n" + launched(transposing("[32][32 + PAD]", use)), "--unsafe-fixes");
  CHECK_THAT(edited.text, Contains("#define PAD 0\n") && Contains("[32 + PAD + 1]"));
}

TEST_CASE("a constant that also sets the rows or the block is no knob") {
  CHECK_THAT(Edited("#define N 32\n" + launched(transposing("[N][N]"))).text, Contains("tile[N][N + 1]"));
  CHECK_THAT(Edited("#define N 32\n" + launched(transposing("[32][N]"), "N, 16"), "--unsafe-fixes").text,
             Contains("#define N 32\n") && Contains("[N + 1]"));
}

TEST_CASE("each launch gets a template argument of its own, wherever that instance is named") {
  const auto with_host = [](const std::string& host) {
    return templated("int W, int PAD", transposing("[32][W + PAD]", "  out[W] = 0;"), host);
  };
  const std::string source = with_host(
      "cudaFuncSetCacheConfig(k<32, 0>, cudaFuncCachePreferShared);\nk<32, 0><<<1, dim3(32, 32)>>>(p);\n"
      "k<33, 1><<<1, dim3(32, 32)>>>(p);\nk<35, 0><<<1, dim3(32, 32)>>>(p);");
  CHECK(Edited(source).text ==
        with_host("cudaFuncSetCacheConfig(k<32, 1>, cudaFuncCachePreferShared);\nk<32, 1><<<1, dim3(32, 32)>>>(p);\n"
                  "k<33, 0><<<1, dim3(32, 32)>>>(p);\nk<35, 0><<<1, dim3(32, 32)>>>(p);"));

  const Edited chosen(source, "--kernel k<32,0>");
  CHECK_THAT(chosen.text, Contains("k<32, 1><<<") && Contains("k<33, 1><<<") && Contains("[W + PAD];"));
  CHECK(chosen.report.applied.at(0).renamed_kernels.at("k<32, 0>") == "k<32, 1>");
}

TEST_CASE("a default template argument is a knob") {
  const std::string source = templated("int PAD = 0", transposing("[32][32 + PAD]"), "k<><<<1, dim3(32, 32)>>>(p);");
  CHECK_THAT(Edited(source).text, Contains("int PAD = 1"));
}

TEST_CASE("one knob that frees two arrays is one fix") {
  const std::string more =
      "  __shared__ float twin[32][32 + PAD];\n  twin[y][x] = out[x]; __syncthreads(); out[x] += twin[x][y];";
  const Report report = lint_source("#define PAD 0\n" + launched(transposing("[32][32 + PAD]", more)));
  REQUIRE(report.fixes.size() == 1);
  CHECK(report.fixes[0].message ==
        "set 'PAD' to 1, to pad each row by 1 (+256 bytes); that leaves no conflict in this kernel");
  CHECK(report.fixes[0].location.line == 1);
  CHECK(std::ranges::count(report.findings, 0, &Finding::fix) == 2);
}

TEST_CASE("a knob is not turned if that harms another kernel") {
  const auto with_other = [](const std::string& row) {
    return Edited("#define PAD 0\n" + launched(transposing("[32][32 + PAD]")) +
                      "__global__ void other(float* out) { const int x = threadIdx.x, y = threadIdx.y;\n" +
                      transposing("[32][" + row + " + PAD]") + "}\nvoid go() { other<<<1, dim3(32, 32)>>>(0); }",
                  "--unsafe-fixes")
        .text;
  };
  CHECK_THAT(with_other("33"), Contains("#define PAD 0\n"));
  CHECK_THAT(with_other("34"), Contains("#define PAD 1\n"));
}

/// No padding frees both accesses to a tile of 16 by 16.
std::string small_tile(const std::string& name) {
  return "__global__ void " + name + R"((float* out) {
  const int x = threadIdx.x, y = threadIdx.y;
  __shared__ float tile[N][N + PAD];
  tile[y][x] = out[y * N + x];
  __syncthreads();
  out[y * N + x] = tile[x][y];
}
void launch_)" +
         name + "(float* p) { " + name + "<<<1, dim3(N, N)>>>(p); }\n";
}

TEST_CASE("a swizzle in place of a named padding sets that to 0, and asserts nothing of it") {
  const std::string pad = GENERATE("0", "1");
  const Edited edited("#define N 16\n#define PAD " + pad + "\n" + small_tile("k"));
  CHECK_THAT(edited.text, Contains("#define PAD 0\n") && Contains("tile[N][N + PAD];") &&
                              Contains("static_assert(N % 16 == 0") && Contains("tile[x][y ^ (x & 14)]"));
  CHECK_FALSE(edited.has_warning());
}

TEST_CASE("a named padding that cannot be 0 is taken out of the extent instead") {
  const Edited edited("#define N 16\n#define PAD 1\nstatic_assert(PAD > 0);\n" + small_tile("k"));
  CHECK_THAT(edited.text, Contains("#define PAD 1\n") && Contains("tile[N][N];") && Contains("tile[x][y ^ (x & 14)]"));
  CHECK_FALSE(edited.has_warning());
}

TEST_CASE("a named padding stays for another kernel that needs it") {
  const Edited edited("#define N 16\n#define PAD 1\n" + launched(transposing("[32][32 + PAD]")) + small_tile("small"));
  CHECK_THAT(edited.text, Contains("#define PAD 1\n") && Contains("tile[N][N + PAD];") && !Contains("^"));
  CHECK_THAT(edited.report.fixes.at(0).message, Contains("swizzle"));
}

TEST_CASE("a second layout goes on top of the author's own only if it leaves no conflict") {
  const auto with_steps = [](const std::string& steps) {
    return "#define SHIFT 5\n" + launched(R"(  __shared__ float tile[2200];
  const int i = 64 * x, steps[] = {)" + steps +
                                              R"(};
  tile[i + (i >> SHIFT)] = out[x];
  __syncthreads();
  for (int step : steps) out[x] += tile[step * x + (step * x >> SHIFT)];)",
                                          "32");
  };
  CHECK(verdict_on(first_fix(with_steps("1, 3, 5, 6, 10"))) == "beside-knob");
  CHECK(verdict_on(first_fix(with_steps("1"))) == "safe");
}

TEST_CASE("a knob that other code uses, or that a build can set, is unsafe") {
  const std::string kernel = launched(flat_transposing("(32 + PAD)"));
  CHECK(verdict_on(first_fix("#define PAD 0\n" + kernel)) == "safe");
  CHECK(verdict_on(first_fix("#define PAD 0\n" + kernel + "int spare() { return PAD; }")) == "other-use");
  CHECK(verdict_on(first_fix("#ifndef PAD\n#define PAD 0\n#endif\n" + kernel)) == "settable-macro");
}

TEST_CASE("a knob is safe only if no argument can make two elements meet") {
  const auto with = [](const std::string& more) {
    return verdict_on(first_fix("#define PAD 0\n" + launched(flat_transposing("(32 + PAD)", more)), "--arg n=0"));
  };
  CHECK(with("  if (n > 5) out[1] = tile[y * (32 + PAD) + 31];") == "safe");
  CHECK(with("  if (n > 5) out[1] = tile[y / 2 * (32 + PAD) + 40];") == "checked-for-one-launch");
  CHECK(with("  if (blockIdx.x > 5) out[1] = tile[y / 2 * (32 + PAD) + 40];") == "checked-for-one-launch");
  CHECK(with("  out[1] = tile[y * (32 + PAD) + n];") == "checked-for-one-launch");
}

TEST_CASE("the period of an XOR, and a choice among the author's layouts, are knobs") {
  const auto edited = [](const std::string& parameter, const std::string& column, const std::string& argument) {
    const std::string body = "  __shared__ float tile[1024];\n  auto at = [&](int row, int col) -> float& { " + column +
                             " return tile[row * 32 + col]; };\n  at(y, x) = out[y * 32 + x];\n  __syncthreads();\n  "
                             "out[y * 32 + x] = at(x, y);\n";
    return Edited(templated(parameter, body, "k<" + argument + "><<<1, dim3(32, 32)>>>(p);")).text;
  };
  CHECK_THAT(edited("int PERIOD", "col = col ^ row % PERIOD;", "8"), Contains("k<32><<<"));
  CHECK_THAT(edited("int MASK", "col = col ^ (row & MASK);", "15"), Contains("k<31><<<"));
  CHECK_THAT(edited("bool SWIZZLED", "if (SWIZZLED) col ^= row;", "false"), Contains("k<true><<<"));
  CHECK_THAT(edited("int HOW", "if (HOW == 1) col = 0; if (HOW == 2) col ^= row;", "0"), Contains("k<2><<<"));
}

TEST_CASE("a constant that chooses other data is left alone") {
  const std::string body =
      "  __shared__ float tile[32][32];\n  tile[y][x] = out[y * 32 + x];\n  __syncthreads();\n"
      "  out[y * 32 + x] = tile[TURNS ? x : y][TURNS ? y : x];\n";
  CHECK_THAT(Edited(templated("bool TURNS", body, "k<true><<<1, dim3(32, 32)>>>(p);"), "--unsafe-fixes").text,
             Contains("k<true><<<") && Contains("[32 + 1]"));
}

TEST_CASE("a padding that is declared and not used is pointed out, and used if that helps") {
  const std::string declaration = "constexpr int N = 32;\n";
  const auto body = [](const std::string& pitch) {
    return launched("  __shared__ float tile[N * (N + 1)];\n  tile[y * " + pitch +
                    " + x] = out[y * N + x];\n  __syncthreads();\n  out[y * N + x] = tile[x * " + pitch + " + y];");
  };
  CHECK_THAT(first_fix(declaration + body("N")).details.back(), Contains("the padding is not used"));
  CHECK(Edited(declaration + body("N")).text == declaration + body("(N + 1)"));
}

TEST_CASE_METHOD(WorkingFolder, "a knob in a header is edited there, and only if its other includers are seen") {
  write("sizes.h", "#define PAD 0\n");
  write("k.cu", "#include \"sizes.h\"\n" + launched(transposing("[32][32 + PAD]")));
  CHECK_THAT(lds_lint("--diff k.cu").output, Contains("+++ b/sizes.h") && Contains("+#define PAD 1"));
  write("other.cu", "#include \"sizes.h\"\nint spare = PAD;\n");
  CHECK_THAT(lds_lint("k.cu other.cu").output, Contains("unsafe: check that it suits other.cu"));
}

TEST_CASE("the shift of a padding within the index is a knob") {
  const auto scan = [](const std::string& shift) {
    return "constexpr int kLogBanks = " + shift + ";\n" +
           launched(
               "  __shared__ float tree[128];\n  tree[x + (x >> kLogBanks)] = out[x];\n  __syncthreads();\n"
               "  const int i = 63 - x;\n  out[x] = tree[i + (i >> kLogBanks)];",
               "64");
  };
  CHECK(Edited(scan("4"), "--unsafe-fixes").text == scan("5"));
  CHECK(lint_source(scan("5")).fixes.empty());
}

TEST_CASE("a helper's text is not safe to edit if the host or another build calls it") {
  const auto verdict = [](const std::string& more) {
    return verdict_on(
        first_fix("#define PAD 0\n__host__ __device__ int at(int row, int col) { return row * (32 + PAD) + col; }\n"
                  "__host__ __device__ int across(int i, int j) { return at(j, i); }\n" +
                  launched("  __shared__ float tile[32 * (32 + PAD)];\n  tile[at(y, x)] = out[x];\n  __syncthreads();\n"
                           "  out[x] = tile[across(y, x)];") +
                  more));
  };
  CHECK(verdict("") == "safe");
  CHECK(verdict("void pack(float* p) { p[at(1, 2)] = 0; }") == "other-use");
  CHECK(verdict("void pack(float* p) { p[across(1, 2)] = 0; }") == "other-use");
  CHECK(verdict("#ifdef MORE\n__global__ void fill(float* p) { p[at(1, 2)] = 0; }\n#endif") == "other-use");
}

TEST_CASE("a knob is not safe if it bears on an array that the first block leaves alone, or that has no warning") {
  const std::string more = GENERATE(
      "  __shared__ float b[32][32 + PAD];\n"
      "  if (blockIdx.x == 1) { (&b[0][0])[y * 32 + x] = out[x]; __syncthreads(); out[x] = b[31 - y][x]; }",
      "  __shared__ float b[32 * 40];\n  b[y * (32 + PAD) + x] = out[x]; __syncthreads();\n"
      "  out[x] += b[(31 - y) * (32 + PAD) + x];\n#ifdef MORE\n  out[1] = b[40];\n#endif");
  std::string source = "#define PAD 0\n" + launched(transposing("[32][32 + PAD]", more));
  source.replace(source.find("<<<1"), 4, "<<<2");
  CHECK_THAT(Edited(source).text, Contains("#define PAD 0"));
}

TEST_CASE("the launch gets room for a tile that only a later block uses") {
  const Edited edited(R"(#define PAD 0
__global__ void k(float* out) {
  extern __shared__ float s[];
  float* last = s + 4096;
  const int x = threadIdx.x, y = threadIdx.y;
  s[y * (32 + PAD) + x] = out[x];
  __syncthreads();
  out[x] = s[x * (32 + PAD) + y];
  if (blockIdx.x == 1) { last[y * (32 + PAD) + x] = out[x]; __syncthreads(); out[x] = last[x * (32 + PAD) + y]; }
}
void host(float* out) { k<<<2, dim3(32, 32), 20480>>>(out); })",
                      "--unsafe-fixes");
  CHECK_THAT(edited.text, Contains("#define PAD 1") && Contains("20608>>>"));
  CHECK(verdict_on(edited.report.applied.at(0)) == "launch-size");
}

TEST_CASE("a template argument is not safe to change if the instance is also named in another way") {
  const auto verdict = [](const std::string& outside, const std::string& inside) {
    return verdict_on(first_fix(
        "template <int PAD, class T> __global__ void k(T* out) {\n  const int x = threadIdx.x, y = threadIdx.y;\n" +
        transposing("[32][32 + PAD]") + "}\n" + outside + "void host(float* out) {\n" + inside +
        "  k<0><<<1, dim3(32, 32)>>>(out);\n}"));
  };
  CHECK(verdict("", "") == "safe");
  CHECK(verdict("", "  cudaFuncSetCacheConfig(k<0, float>, cudaFuncCachePreferShared);\n") == "other-use");
  CHECK(verdict("template __global__ void k<0>(float*);\n", "") == "other-use");
}

TEST_CASE("a launch that is spelt alike, and means another instance, keeps its argument") {
  const auto launch = [](const std::string& name, const std::string& pad) {
    return "void " + name + "(float* out) { constexpr int P = " + pad + "; k<P><<<1, dim3(32, 32)>>>(out); }\n";
  };
  const std::string kernel =
      "template <int PAD> __global__ void k(float* out) {\n  const int x = threadIdx.x, y = threadIdx.y;\n" +
      transposing("[32][32 + PAD]") + "}\n";
  CHECK(Edited(kernel + launch("f", "0") + launch("g", "3"), "--unsafe-fixes").text ==
        kernel + launch("f", "1") + launch("g", "3"));
}

TEST_CASE("the size at the launch keeps the name that the knob's definition has") {
  const std::string source = R"(constexpr int N = 32, PITCH = N;
__global__ void k(float* out) {
  extern __shared__ float tile[];
  tile[threadIdx.y * PITCH + threadIdx.x] = out[N];
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x * PITCH + threadIdx.y];
}
void host(float* out) { k<<<1, dim3(32, 32), 128 * N>>>(out); })";
  CHECK_THAT(Edited(source, "--unsafe-fixes").text, Contains("PITCH = N + 1;") && Contains("128 * (N + 1)>>>"));
}

TEST_CASE("a constant of which the host asserts something is no knob") {
  const std::string start = "#define PAD 0\nstatic_assert(PAD % 4 == 0);\n";
  CHECK(Edited(start + launched(transposing("[32][32 + PAD]")), "--unsafe-fixes").text ==
        start + launched(transposing("[32][32 + PAD + 1]")));
}

TEST_CASE_METHOD(WorkingFolder, "a C file that includes a knob's header makes the edit unsafe") {
  write("pad.h", "#define PAD 0\n");
  write("k.cu", "#include \"pad.h\"\n" + launched(transposing("[32][32 + PAD]")));
  CHECK_THAT(lds_lint("--diff k.cu").output, Contains("+#define PAD 1"));
  write("host.c", "#include \"pad.h\"\nint pitch(void) { return 32 + PAD; }\n");
  CHECK_THAT(lds_lint("k.cu").output, Contains("check that it suits host.c"));
}

}  // namespace
}  // namespace lds::test
