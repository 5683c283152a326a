#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <random>

#include "analyzer/report/text_report.h"

#include "tests/support/snippet.h"

namespace lds::test {
namespace {

using Catch::Contains;

TEST_CASE("a degree that depends on an argument says how") {
  const auto [index, rule] = GENERATE(table<std::string, std::string>(
      {{"t * n", "32-way when 'n' is a multiple of 32; free when it is odd"},
       {"t * (n + 1)", "32-way when 'n' is 31 more than a multiple of 32; free when it is even"},
       {"t * n * 4", "32-way when 'n' is a multiple of 8; 4-way when it is odd"},
       {"t * (n / 128)", "32-way when 'n' is 8192"},
       {"t + n", ""}}));
  CHECK(predict("s[" + index + "] = 1;").accesses.at(0).by_argument == rule);
}

TEST_CASE("a launch of unknown size is given for a block and an iteration") {
  CHECK_THAT(to_text(lint_source(kernel_with("s[t * 2] = 1;"), "--block 64")),
             Contains("each block: 4 LDS cycles, 2 of them conflicts"));
  CHECK_THAT(to_text(lint_body("_Pragma(\"unroll 1\") while (n--) { s[t * 2] = 1; __syncthreads(); }")),
             Contains("iteration of the loop at line 2: 2 LDS cycles, 1 of them conflicts"));
}

TEST_CASE("an index from data has the range that its known bits and its array leave") {
  const auto [statement, low, high] =
      GENERATE(table<std::string, unsigned, unsigned>({{"s[data[t]] = 1;", 1, 32},
                                                       {"s[data[t] & 31] = 1;", 1, 1},
                                                       {"s[data[t] & 255] = 1;", 1, 8},
                                                       {"s[((unsigned char*)data)[t]] = 1;", 1, 8},
                                                       {"s[(unsigned)data[t] >> 26] = 1;", 1, 2},
                                                       {"s[(unsigned)data[t] % 100] = 1;", 1, 4},
                                                       {"s[min((unsigned)data[t], 63u)] = 1;", 1, 2},
                                                       {"s[(data[t] & 15) * 32] = 1;", 1, 16},
                                                       {"s[data[t] * 32 + t] = 1;", 1, 1},
                                                       {"s[t * 32 + (data[t] & 3)] = 1;", 8, 32},
                                                       {"s[t * 32 + (data[t] & 31)] = 1;", 1, 32},
                                                       {"atomicAdd(&s[data[t] & 255], n);", 1, 32},
                                                       {"atomicAdd(&s[data[t] & 3], n);", 8, 32},
                                                       {"__shared__ volatile int a[96]; a[data[t]] = 1;", 1, 3}}));
  INFO(statement);
  const Report report = lint_body(statement);
  CHECK(report.kernels.at(0).accesses.at(0).ways == Count{low, high});
  CHECK(std::ranges::count(report.findings, Severity::warning, &Finding::severity) == (low > 1 ? 1 : 0));
}

TEST_CASE("the expectation is that of uniform data") {
  // 32 balls in 32 bins fill the fullest with 3.53 on average. With two words in each bank, one bank gets both
  // in 99.6%.
  CHECK(predict("atomicAdd(&s[data[t] & 1023], n);").accesses.at(0).expected.value().ways == Approx(3.53).margin(0.1));
  const Report report = lint_body("s[data[t] & 63] = 1;", "--grid 10");
  CHECK(report.kernels.at(0).accesses.at(0).expected.value().cycles.value() == Approx(19.96).margin(0.2));
  CHECK(report.findings.at(0).details.at(1) == "free at best, 2-way at worst, and 2.0-way on average for uniform data");
  CHECK_FALSE(predict("s[t * n] = 1;").accesses.at(0).expected);
}

TEST_CASE("whatever the data are, their cost lies in the range") {
  std::mt19937 random(Catch::rngSeed());
  const auto pick = [&](const std::vector<std::string>& choices) { return choices[random() % choices.size()]; };
  for (int round = 0; round < 20; ++round) {
    const std::string type = pick({"int", "char", "short", "long"});
    const std::string index = "t * " + pick({"0", "1", "2", "32", "33"}) + " + (D " +
                              pick({"& 1", "& 7", "& 0x33", "% 50", ">> 26"}) + ") * " + pick({"1", "3", "8", "32"});
    const std::string flags = pick({"--arch sm_90", "--arch gfx942"}) + " --block 64";
    const auto cycles_with = [&](const std::string& data) {
      return predict(fmt::format("const unsigned D = {}; (({}*)s)[{}] = 1;", data, type, index), flags)
          .totals.store_cycles;
    };
    const Count range = cycles_with("data[t]");
    const Count actual = cycles_with("t * t * " + std::to_string(random()) + "u + t * " + pick({"0", "1", "32"}));
    INFO(type << " " << index << " " << flags << ": " << actual << " in " << range);
    CHECK((range.low <= actual.low && actual.high <= range.high));
  }
}

TEST_CASE("a size that a loop halves is not taken to stay above every lane") {
  const std::string loop = "for (int rest = n, stride = 2; rest > 0; rest >>= 1, stride *= 2) { __syncthreads(); ";
  CHECK(predict(loop + "if (t < rest) s[t * stride] = 1; }").accesses.at(0).ways == Count{2, 32});
  CHECK(predict(loop + "if (t < n) s[t * stride] = 1; }").accesses.at(0).ways == Count{32, 32});
}

TEST_CASE("a kernel that can reach no shared array has no doubtful access") {
  const std::string code =
      "struct Base { __device__ virtual int get() = 0; };\n__global__ void k(Base** all, int* d) { d[0] = "
      "all[0]->get(); }\n";
  CHECK(lint_source(code).kernels.at(0).accesses.empty());
  const std::string sharer =
      "struct Sharer : Base { __device__ int get() override { __shared__ int a[9]; a[threadIdx.x] = 1; "
      "__syncthreads(); return a[3]; } };\n"
      "__global__ void make(Base** all) { *all = new Sharer; }";
  CHECK(lint_source(code + sharer).kernels.at(0).totals.certainty == Certainty::unknown);
}

TEST_CASE("a branch on data leaves the accesses under it analysed") {
  CHECK(findings_of(lint_body("if (data[0] > 0) s[t * 4] = 1;")).at(0) ==
        "2: warning: 4-way bank conflict writing 's'");
  CHECK(findings_of(lint_body("if (data[t] > 0) s[t * 4] = 1;")).at(0) ==
        "2: note: up to 4-way bank conflict writing 's'");
  CHECK(findings_of(lint_body("if (data[t] > 0) s[t] = 1;")).empty());
}

TEST_CASE("with the block in doubt, only what holds for every plausible shape is a warning") {
  const auto first_finding = [](const std::string& index) {
    return findings_of(lint_source(kernel_with("int y = threadIdx.y; s[" + index + "] = 1;"))).at(0);
  };
  CHECK(first_finding("t * 2") == "2: warning: 2-way bank conflict writing 's'");
  CHECK(first_finding("t * 32 + y") == "2: warning: 8-way bank conflict writing 's'");
  CHECK(first_finding("y * blockDim.x * 2 + t") == "2: note: 2-way bank conflict writing 's' if the block is 16x16");
}

}  // namespace
}  // namespace lds::test
