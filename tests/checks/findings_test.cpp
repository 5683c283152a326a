#include <catch2/catch.hpp>
#include <regex>

#include "tests/support/snippet.h"

namespace lds::test {
namespace {

using Catch::Contains;
using Lines = std::vector<std::string>;

std::string underlined(const Finding& finding) {
  return finding.excerpt.line.substr(finding.excerpt.begin, finding.excerpt.end - finding.excerpt.begin);
}

TEST_CASE("a conflict is a warning, and its nearest clean twin is silent") {
  const auto [body, twin, finding] = GENERATE(table<std::string, std::string, std::string>({
      {"data[t] = s[t * 32];", "data[t] = s[t * 33];", "2: warning: 32-way bank conflict reading 's'"},
      {"s[t * 2] = 1;", "s[t * 3] = 1;", "2: warning: 2-way bank conflict writing 's'"},
      {"s[t * 4] += 1;", "s[t] += 1;", "2: warning: 4-way bank conflict updating 's'"},
      {"data[t] = s[t / 16 * 32];", "data[t] = s[t / 32 * 32];", "2: warning: 2-way bank conflict reading 's'"},
      {"atomicAdd(s + t / 2, n);", "atomicAdd(s + t / 2, 1);", "2: warning: 2-way bank conflict updating 's'"},
      {"((char*)s)[t * 8] = 1;", "((char*)s)[t] = 1;", "2: warning: 2-way bank conflict writing 's'"},
  }));
  const std::string arch = "--arch sm_90";
  CHECK(findings_of(lint_body(body, arch)) == Lines{finding});
  CHECK(findings_of(lint_body(twin, arch)).empty());
}

TEST_CASE("a finding underlines the access and gives its index in the source's names") {
  const auto [statement, access, detail] = GENERATE(table<std::string, std::string, std::string>({
      {"data[t] = a[t][n];", "a[t][n]", "word = 32*t + n, so lanes 0-31 all fall in one bank"},
      {"a[t + 1][n ^ 1] = 1;", "a[t + 1][n ^ 1]", "word = 32*(t + 1) + (n ^ 1), so"},
      {"a[t][0]++;", "a[t][0]", "word = 32*t + 0, so"},
      {"atomicMax(&a[t][1], n);", "a[t][1]", "word = 32*t + 1, so"},
      {"*(int4*)&a[t][4] = *(int4*)data;", "*(int4*)&a[t][4]", "lanes 0-7 all fall in the same 4 banks"},
      {"short* h = (short*)a; h[t * 64] = 1;", "h[t * 64]", "byte from 'h' = 2*(t * 64), so"},
      {"int i = t << 5; s[i] = 1;", "s[i]", "word = t << 5, so"},
      {"int& cell = a[t][0]; cell = 1;", "cell", "lanes 0-31 all fall in one bank; the first two are 128 bytes apart"},
      {"data[t] = AT(t);", "AT(t)", "word = 32*t + 0, so"},
      {"data[t] = a[t / 2][0];", "a[t / 2][0]", "one bank, on 16 different words"},
  }));
  const std::string arch = GENERATE("--arch sm_90", "--arch gfx1201");
  INFO(statement << " " << arch);
  const Report report = lint_body("#define AT(row) a[row][0]\nauto a = (int(*)[32])s;\n" + statement, arch);
  REQUIRE(report.findings.size() == 1);
  CHECK(report.findings[0].location.line == 4);
  CHECK(underlined(report.findings[0]) == access);
  CHECK_THAT(std::regex_replace(report.findings[0].details.at(0), std::regex(" from 'a'"), ""), Contains(detail));
}

TEST_CASE("an access that the optimiser moves keeps its line") {
  const Report report =
      lint_body("int sum = 0;\nfor (int i = 0; i < n; ++i)\nsum = sum * sum + s[t * 2];\ndata[t] = sum;");
  CHECK(findings_of(report) == Lines{"4: warning: 2-way bank conflict reading 's'"});
}

TEST_CASE("there is one finding for a source access, however often it is unrolled or instantiated") {
  const Report report = lint_source(R"(extern __shared__ int s[];
    template <int N> __global__ void k() { for (int i = 0; i < 4; ++i) s[threadIdx.x * N + i * 999] = i; }
    void f() { k<2><<<1, 32>>>(); k<8><<<1, 32>>>(); k<1><<<1, 32>>>(); })");
  CHECK(findings_of(report) == Lines{"2: warning: 8-way bank conflict writing 's'"});
  CHECK(report.findings.at(0).kernels == std::vector<std::size_t>{1, 0});
}

TEST_CASE("conflicts below a tenth of the kernel's cycles are notes") {
  const std::string body = "s[t * 2] = 1;\nfor (int i = 0; i < n; ++i) { __syncthreads(); s[t] = i; }";
  CHECK(lint_body(body, "--arg n=8").findings.at(0).severity == Severity::warning);
  CHECK(lint_body(body, "--arg n=9").findings.at(0).severity == Severity::note);
  CHECK(lint_body(body).findings.at(0).severity == Severity::note);
}

TEST_CASE("a finding says when it rests on an assumed or disputed rule") {
  const std::string body = "data[t] = s[t * 32];";
  CHECK_THAT(lint_body(body, "--arch sm_75").findings.at(0).message, Contains("(assumed rule)"));
  CHECK_THAT(lint_body(body, "--arch gfx950").findings.at(0).message, Contains("(disputed rule)"));
  CHECK_THAT(lint_body(body, "--arch gfx942").findings.at(0).message, !Contains("rule"));
}

TEST_CASE("what only may conflict is a note") {
  CHECK(findings_of(lint_body("s[data[t]] = 1;")) == Lines{"2: note: up to 32-way bank conflict writing 's'"});
  CHECK(findings_of(lint_body("if (data[t]) s[t * 2] = 1;")) ==
        Lines{"2: note: up to 2-way bank conflict writing 's'"});
  CHECK(findings_of(lint_body("if (data[t]) s[t] = 1;")).empty());
  CHECK(findings_of(lint_body("if (n == 1) s[t * 2] = 1;")) == Lines{"2: warning: 2-way bank conflict writing 's'"});
}

TEST_CASE("an unknown pitch is tried value by value") {
  const Report report = lint_body("data[t] = s[t * n];");
  CHECK(report.kernels.at(0).accesses.at(0).ways == Count{1, 32});
  CHECK_THAT(report.findings.at(0).details.at(1), Contains("32-way when 'n' is a multiple of 32"));
  CHECK(findings_of(lint_body("data[t] = s[t ^ n];")).empty());
  CHECK(lint_body("data[t] = s[t * (n == 128 ? 32 : 1)];").kernels.at(0).accesses.at(0).ways == Count{1, 32});
}

TEST_CASE("a conflict that holds for every pitch is a warning") {
  const std::string wave = "--arch gfx942 --block 64";
  CHECK(findings_of(lint_body("data[t] = s[t / 32 * n + t % 32 * 4];", wave)) ==
        Lines{"2: warning: 4-way bank conflict reading 's'"});
  CHECK(findings_of(lint_body("data[t] = s[t / 32 * n + t % 32];", wave)).empty());
}

TEST_CASE("what cannot be analysed is said to be so") {
  const auto [body, message] = GENERATE(table<std::string, std::string>({
      {"((int4*)(s + 1))[t] = *(int4*)data;", "the address is not a multiple of 16, as STS.128 needs"},
      {"__device__ void elsewhere(int*); elsewhere(s);",
       "a call of 'elsewhere(int*)', which is not defined in this file"},
      {"memcpy(s, data, n);", "a long or variable copy or fill"},
      {"int i; asm(\"frobnicate %0;\" : \"=r\"(i)); s[i] = 1;", "an operation at line 2 that lds-lint cannot follow"},
  }));
  const Report report = lint_body(body);
  CHECK(report.kernels.at(0).totals.certainty == Certainty::unknown);
  REQUIRE(report.findings.size() == 1);
  CHECK(report.findings[0].code == FindingCode::not_analysed);
  CHECK_THAT(report.findings[0].message, Contains(message));
}

TEST_CASE("a strided global access gets a note, and a coalesced or broadcast one none") {
  CHECK(findings_of(lint_body("data[t * 64] = data[t];")) ==
        Lines{"2: note: uncoalesced write to 'data': it uses 12.5% of the bytes that it fetches"});
  CHECK(findings_of(lint_body("data[t] = data[t * 4];")) ==
        Lines{"2: note: uncoalesced read of 'data': it uses 25% of the bytes that it fetches"});
  CHECK_THAT(lint_body("data[t * n] = 0;").findings.at(0).details.at(0), Contains("if 'n' is large"));
  CHECK(findings_of(lint_body("data[t * 2] = data[n] + data[t + n] + data[data[t]];")).empty());
}

}  // namespace
}  // namespace lds::test
