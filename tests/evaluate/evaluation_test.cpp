#include <catch2/catch.hpp>

#include "tests/support/snippet.h"

namespace lds::test {
namespace {

using Catch::Contains;

Count loads(const std::string& body, const std::string& flags = "") { return predict(body, flags).totals.load_cycles; }
Count stores(const std::string& body, const std::string& flags = "") {
  return predict(body, flags).totals.store_cycles;
}
constexpr Count exactly(std::uint64_t value) { return Count::exactly(value); }

TEST_CASE("an index goes through any integer arithmetic") {
  const auto [index, cycles] = GENERATE(table<std::string, unsigned>({
      {"t * 2", 2},
      {"t * 33", 1},
      {"t / 4 * 32", 8},
      {"t % 3 * 32", 3},
      {"t * 32 ^ t", 1},
      {"(t >> 3) * 64", 4},
      {"abs(t - 16) * 32", 17},
      {"min(t, 5) * 32", 6},
      {"__popc(t) * 32", 6},
      {"__brev(t) >> 22", 32},
      {"int(t * 0.25f) * 32", 8},
      {"int(sqrtf(t)) * 32", 6},
      {"__shfl_sync(~0u, t, t & 3) * 32", 4},
      {"__shfl_up_sync(~0u, t, 8, 16) * 32", 16},
      {"__shfl_down_sync(~0u, t, 30) * 32", 30},
      {"__popc(__ballot_sync(~0u, t % 4 == 0)) * t", 8},
  }));
  INFO(index);
  CHECK(loads("data[t] = s[" + index + "];") == exactly(cycles));
}

TEST_CASE("shuffles and votes are followed in a wave of 64") {
  const std::string wave = "--arch gfx942 --block 64";
  CHECK(loads("data[t] = s[__shfl_xor(t, 32) / 48 * t * 32];", wave) == exactly(18));
  CHECK(loads("data[t] = s[__popcll(__ballot(t % 4 == 0)) * t];", wave) == exactly(32));
  CHECK(loads("data[t] = s[__builtin_amdgcn_readfirstlane(t + 2) * t];", wave) == exactly(4));
}

TEST_CASE("only the lanes that get there take part") {
  CHECK(stores("if (t < 4) s[t * 32] = 1;") == exactly(4));
  CHECK(stores("if (t >= 5) return; s[t * 32] = 1;") == exactly(5));
  CHECK(stores("if (t > 40) s[t * 32] = 1;") == exactly(0));
  CHECK(stores("switch (t % 4) { case 0: s[t * 32] = 1; break; case 2: s[t + 1] = 2; data[0] = 0; }") == exactly(9));
  CHECK(stores("s[t * 32] = 1;", "--block 40") == exactly(40));
  CHECK(stores("s[threadIdx.z * 32] = 1;", "--block 4,2,5") == exactly(5));
}

TEST_CASE("lanes meet again after a loop that each leaves at its own time") {
  CHECK(stores("int i = 0;\n#pragma unroll 1\nwhile (i * i < t) ++i; s[i * 32] = 1;") == exactly(7));
}

TEST_CASE("a loop that is entered in the middle is followed") {
  CHECK(
      stores("int i = 0; if (t & 1) goto middle; top: ((volatile int*)s)[t] = 1; middle: if (++i < 3) goto top;").low >=
      3);
}

TEST_CASE("pointers and indices are followed through a local array") {
  const std::string buffers = "int* two[2] = {s + t, s + 32 * t}; two[n & 1][0] = 1; two[t / 64][1024] = 2;";
  CHECK(stores(buffers, "--arg n=0") == exactly(2));
  CHECK(stores(buffers, "--arg n=1") == exactly(33));
  CHECK(loads("const int rows[] = {0, 64, 1, 32}; data[t] = s[rows[t % 4]];") == exactly(3));
}

TEST_CASE("the work does not grow with the grid or the trip count") {
  const std::string few_steps = " --max-steps 200000";
  const Totals edge = predict("long i = blockIdx.x * 32L + t; if (i < n) s[t * 2] = data[i];",
                              "--grid 50000000 --arg n=1599999990" + few_steps)
                          .totals;
  CHECK(edge.store_cycles == exactly(100'000'000));
  CHECK(edge.global_load_sectors == exactly(199'999'999));
  const std::string loop = "int stage = 0;\n#pragma unroll 1\nfor (int k = 0; k < n; ++k) { __syncthreads(); ";
  CHECK(stores(loop + "s[t * 32 + (k ^ t) % 32] = 1; }", "--arg n=1000000000" + few_steps) == exactly(1'000'000'000));
  CHECK(stores(loop + "s[t << stage] = 1; stage = stage == 2 ? 0 : stage + 1; }", "--arg n=300000000" + few_steps) ==
        exactly(700'000'000));
}

TEST_CASE("a uniform term drops out, even if it is unknown") {
  CHECK(loads("data[t] = s[n + t * 2];") == exactly(2));
  CHECK(loads("data[t] = s[data[99] + t * 2];") == exactly(2));
  CHECK(loads("data[t] = s[(n + t) & 31];") == exactly(1));
  CHECK(loads("data[t] = s[data[t] * 32 + t];") == exactly(1));
}

TEST_CASE("an index that depends on data gets a range") {
  const KernelPrediction kernel = predict("data[t] = s[data[t]];");
  CHECK(kernel.totals.certainty == Certainty::bounded);
  CHECK(kernel.totals.load_cycles == Count{1, 32});
  CHECK(kernel.accesses.at(0).reason_text() == "the address depends on the data read at line 2");
}

TEST_CASE("a branch on data leaves the rest of the kernel exact") {
  const KernelPrediction kernel = predict("if (data[t] > 0) s[t * 32] = 1;\n__syncthreads(); data[t] = s[t * 2];");
  CHECK(kernel.totals.store_cycles == Count{0, 32});
  CHECK(kernel.totals.load_cycles == exactly(2));
  CHECK(kernel.accesses.at(1).certainty == Certainty::exact);
}

TEST_CASE("a loop of unknown length has a degree but no count") {
  const std::string header =
      GENERATE("for (int i = 0; i < n; ++i)", "for (int i = t; i < n; i += 32)", "while (data[0] > 0)");
  const KernelPrediction kernel =
      predict("#pragma unroll 1\n" + header + " { s[t * 4] = 1; __syncthreads(); }\ndata[t] = s[t];");
  CHECK(kernel.accesses.at(0).ways == exactly(4));
  CHECK(kernel.totals.store_cycles.high == kUnbounded);
  CHECK(kernel.totals.load_cycles == exactly(1));
}

TEST_CASE("what a loop of unknown length leaves behind is not taken as known") {
  CHECK_FALSE(loads("int i = 1; while (i * i < n) { ++i; __syncthreads(); } data[t] = s[t * i];").is_exact());
}

TEST_CASE("what only a late iteration reaches is not lost") {
  const std::string rest =
      GENERATE("if (data[i]) return; } data[t] = s[t * 32];", "if (t == 0 && data[i]) return; } data[t] = s[t * 32];",
               "if (i >= 100) s[t * 32] = i; __syncthreads(); if (data[i]) break; }",
               "s[t * (i < 200 ? 1 : 32)] = i; __syncthreads(); if (data[i]) break; }");
  INFO(rest);
  const KernelPrediction kernel = predict("#pragma unroll 1\nfor (int i = 0; i < 1000; ++i) { " + rest);
  CHECK(kernel.accesses.at(0).ways.high == 32);
  CHECK(kernel.totals.conflict_cycles.high >= 31);
}

TEST_CASE("a vote among lanes that may or may not be there is not taken as known") {
  CHECK(loads("if (t >= 16 || data[0]) data[t + 1] = s[t * (__activemask() & 1 ? 1 : 32)];").high >= 16);
}

TEST_CASE("a table of pointers into shared memory is followed") {
  const std::string arch = GENERATE("--arch sm_90", "--arch gfx1100");
  CHECK(stores("int* two[2] = {s, s + 1024}; two[n & 1][t * 32] = 1;", arch + " --arg n=1") == exactly(32));
}

TEST_CASE("a loop that never ends is reported as unknown") {
  const std::string loop = GENERATE("for (;;) { s[t] = 1; __syncthreads(); }", "while (true) s[t] += 1;",
                                    "for (unsigned i = 1; i != 0; i = i * 3 | 1) { s[t] = i; __syncthreads(); }");
  const Report report = lint_body(loop, "--max-steps 100000");
  CHECK(report.kernels.at(0).totals.certainty == Certainty::unknown);
  CHECK(report.kernels.at(0).totals.conflict_cycles == Count::unknown());
  CHECK_THAT(findings_of(report).at(0), Contains("not fully analysed") && Contains("budget of"));
}

TEST_CASE("a failed assertion is taken not to happen") {
  CHECK(stores("assert(data[t] > 0); s[t] = 1;") == exactly(1));
}

TEST_CASE("a table that the host could overwrite is an assumption") {
  const std::string use = " int table[2] = {0, 32};" + kernel_with("data[t] = s[table[t % 2]];");
  CHECK(lint_source("__constant__ const" + use, "--block 32").kernels.at(0).totals.certainty == Certainty::exact);
  const KernelPrediction kernel = lint_source("__constant__" + use, "--block 32").kernels.at(0);
  CHECK(kernel.totals.load_cycles == exactly(2));
  CHECK(kernel.assumptions ==
        std::vector<Assumption>{{Assumption::Kind::table_unchanged, "'table' keeps its initial values"}});
}

TEST_CASE("a table that the host fills is data") {
  const std::string storage = GENERATE("__constant__", "static __constant__", "__device__");
  const std::string host = "void f(int* from) { cudaMemcpyToSymbol(table, from, 8); }";
  const Report report = lint_source(storage + " int table[2];" + kernel_with("data[t] = s[table[t % 2]];") + host);
  CHECK(report.kernels.at(0).totals.certainty == Certainty::bounded);
}

}  // namespace
}  // namespace lds::test
