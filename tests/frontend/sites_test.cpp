// Where a finding stands when its access is in a helper or a library.

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "tests/support/command.h"
#include "tests/support/snippet.h"

namespace lds::test {
namespace {

using Catch::Contains;

/// The lines of the warnings, with the helpers on line 1 and the kernel's body from line 3.
std::vector<unsigned> warned_lines(const std::string& helpers, const std::string& body) {
  const Report report =
      lint_source(helpers + "\n" + kernel_with(body), "--block 32 --grid 1 --no-advice --sort source");
  std::vector<unsigned> lines;
  for (const Finding& finding : report.findings) {
    if (finding.severity == Severity::warning) lines.push_back(finding.location.line);
  }
  return lines;
}

TEST_CASE("a conflict stands at the call that chose the address, and the free calls stay silent") {
  const auto [helpers, free, conflicting] = GENERATE(table<std::string, std::string, std::string>({
      {"__device__ int get(const int* p, int i) { return p[i]; }", "get(s, t)", "get(s, t * 32)"},
      {"__device__ int get(const int* p) { return *p; }", "get(s + t)", "get(&s[t * 32])"},
      {"__device__ int at(int r, int c) { extern __shared__ int s[]; return s[r * 32 + c]; }", "at(0, t)", "at(t, 0)"},
      {"__device__ int get(const int* p, int i) { return p[i]; } "
       "__device__ int outer(const int* p, int i) { const int j = i + 1; return get(p, j); }",
       "outer(s, t)", "outer(s, t * 32)"},
      {"__device__ int column(const int* p, int pitch) { return p[threadIdx.x * pitch]; }", "column(s, 33)",
       "column(s, 32)"},
      {"struct View { const int* p; __device__ int operator()(int i) const { return p[i]; } };", "View{s}(t)",
       "View{s}(t * 32)"},
      {"__device__ int sum(const int* p) { int x = 0; for (int i = 0; i < 2; ++i) x += p[i * 1024]; return x; }",
       "sum(s + t)", "sum(s + t * 32)"},
      {"__device__ int get(const int* p) { int v; asm volatile(\"ld.shared.b32 %0, [%1];\" : \"=r\"(v) : "
       "\"r\"((unsigned)__cvta_generic_to_shared(p))); return v; }",
       "get(s + t)", "get(s + t * 32)"},
  }));
  INFO(helpers);
  CHECK(warned_lines(helpers, "data[t] = " + free + ";\ndata[t + 32] = " + conflicting + ";") == std::vector{4U});
}

TEST_CASE("a helper that chooses its own addresses keeps the conflict") {
  const auto [helpers, call] = GENERATE(table<std::string, std::string>({
      {"__device__ int f(const int* p) { return p[threadIdx.x * 32]; }", "f(s)"},
      {"__device__ int f(const int* p, int k) { const int i = threadIdx.x * 32; return p[i + k]; }", "f(s, 1)"},
      {"__device__ int lane() { return threadIdx.x % 32; } __device__ int f(const int* p) { return p[lane() * 32]; }",
       "f(s)"},
      {"__device__ int f(const int* p, int t) { int x = 0; for (int i = 0; i < 2; ++i) x += p[t * 32 + i * 1024]; "
       "return x; }",
       "f(s, t)"},
  }));
  INFO(helpers);
  CHECK(warned_lines(helpers, "data[t] = " + call + ";") == std::vector{1U});
}

TEST_CASE("a read that the optimiser sinks out of its loop keeps its line") {
  const Report report = lint_source(R"(__device__ __forceinline__ void copy(long* __restrict__ to, const long* from) {
      _Pragma("unroll") for (int i = 0; i < 1; ++i) to[i] = from[i];
    }
    __global__ void k(long* out) {
      extern __shared__ long s[];
      long value[1];
      copy(value, s + threadIdx.x * 16);
      for (int i = 0; i < 2; ++i) out[threadIdx.x + 64 * i] *= value[0];
    })",
                                    "--block 64 --no-advice --arch gfx942");
  const Finding& finding = report.findings.at(0);
  CHECK(finding.location.line == 7);
  CHECK(finding.calls.written_at(finding.location).line == 2);
}

TEST_CASE("a lambda keeps a conflict that it makes of what it has captured") {
  const std::string loop = "template <class F> __device__ void twice(F f) { f(0); f(1); }";
  CHECK(warned_lines(loop, "twice([&](int i) {\ndata[t + i * 32] = s[t * 32 + i * 1024]; });") == std::vector{4U});
  CHECK(warned_lines("", "auto get = [&](int i) { return s[i]; };\ndata[t] = get(t * 32);") == std::vector{4U});
}

struct Project : WorkingFolder {
  Project() {
    add("lib/tiles.h",
        "__device__ inline int column(const int* p) { return p[threadIdx.x * 32]; }\n"
        "struct Scan { struct Storage { int cells[1024]; }; Storage& storage;\n"
        "  __device__ int run(int v) { storage.cells[threadIdx.x * 32] = v; __syncthreads(); return storage.cells[1]; "
        "} };\n");
    add("src/k.cu", "#include <tiles.h>\n" + warp_kernel("int* tile = s + 32; data[t] = column(tile);"));
  }
};

TEST_CASE_METHOD(Project, "a conflict in a library stands at the user's call, with the chain and the tile") {
  const std::string flag = GENERATE("-Ilib", "-isystem lib");
  const Outcome outcome = lds_lint("src/k.cu -- " + flag);
  CHECK_THAT(outcome.output, Contains("src/k.cu:4:") &&
                                 Contains("warning: 32-way bank conflict reading 'tile' in 's'") &&
                                 Contains("in column at lib/tiles.h:1:53: p[threadIdx.x * 32]"));
  const auto calls =
      nlohmann::json::parse(lds_lint("--format json src/k.cu -- " + flag).output)["findings"][0]["calls"];
  REQUIRE(calls.size() == 2);
  CHECK(calls[0]["file"] == "src/k.cu");
  CHECK(calls[1]["file"] == "lib/tiles.h");
}

TEST_CASE_METHOD(Project, "a header beside the source is no library") {
  add("lib/k.cu", "#include <tiles.h>\n" + warp_kernel("data[t] = column(s);"));
  CHECK_THAT(lds_lint("lib/k.cu -- -Ilib").output, Contains("lib/tiles.h:1:53: warning"));
}

TEST_CASE_METHOD(Project, "what a library has and the file does not use is no note") {
  add(".git/HEAD", "");
  add("lib/tiles.h", "template <int N> __global__ void unused() {}");
  add("src/k.cu", "#include <tiles.h>\n" + warp_kernel("s[t] = 1;"));
  CHECK_THAT(lds_lint("src/k.cu -- -Ilib").output, Contains("nothing instantiates it"));
  add("lib/.git/HEAD", "");
  CHECK_THAT(lds_lint("src/k.cu --no-cache -- -Ilib").output, Catch::EndsWith("no bank conflicts" + kModelled));
}

TEST_CASE_METHOD(Project, "a conflict in a library's own storage is a note") {
  add("src/k.cu", "#include <tiles.h>\n" + warp_kernel("__shared__ Scan::Storage own; data[t] = Scan{own}.run(n);"));
  const Outcome outcome = lds_lint("src/k.cu -- -isystem lib");
  CHECK(outcome.status == ExitStatus::clean);
  CHECK_THAT(outcome.output, Contains("note: 32-way bank conflict writing 'own' inside a library"));
  // A header under -I may be the project's own.
  CHECK(lds_lint("src/k.cu -- -Ilib").status == ExitStatus::findings);
}

TEST_CASE("a comment silences a conflict at the call or in the helper") {
  const WorkingFolder folder;
  const auto lint_with = [&](const std::string& in_helper, const std::string& at_call) {
    folder.add("get.h", "__device__ int get(const int* p, int i) { return p[i]; } " + in_helper + "\n");
    folder.add("k.cu", "#include \"get.h\"\n" + warp_kernel("data[t] = get(s, t * 4); " + at_call));
    return lds_lint("k.cu").output;
  };
  const std::string comment = GENERATE("// NOLINT(bank-conflict)", "// lds-lint: expect ways<=4");
  CHECK_THAT(lint_with(comment, ""), Catch::EndsWith(": 1 silenced" + kModelled));
  CHECK_THAT(lint_with("", comment), Catch::EndsWith(": 1 silenced" + kModelled));
  CHECK_THAT(lint_with("// lds-lint: expect ways<=2", ""), Contains("expected at most 2-way"));
}

TEST_CASE("a baseline's entry for the access in a helper serves all its calls, until one is worse") {
  const WorkingFolder folder;
  folder.add("base.json", R"({"lds-lint-baseline": 1, "findings": [{"file":"k.cu","code":"bank-conflict",)"
                          R"("arch":"sm_90","kernel":"k","text":"p[i]","severity":"warning","degree":4}]})");
  const auto status_with = [&](const std::string& pitch) {
    folder.add("k.cu", "__device__ int get(const int* p, int i) { return p[i]; }\n" +
                           warp_kernel("data[t] = get(s, t * 2);\ndata[t + 32] = get(s, t * " + pitch + " + 999);"));
    return lds_lint("--baseline base.json k.cu").status;
  };
  CHECK(status_with("4") == ExitStatus::clean);
  CHECK(status_with("8") == ExitStatus::findings);
}

TEST_CASE("a macro may read the thread's index beside its accesses") {
  const Report report = lint_source(R"(#define LOAD int t = threadIdx.x; s[t * 2] = o[t];
__global__ void k(float* o) { __shared__ float s[64], r[64]; LOAD __syncthreads(); o[t] = s[t] + r[t]; }
void f(float* o) { k<<<1, 32>>>(o); })");
  CHECK(report.kernels.at(0).totals.conflict_cycles == Count::exactly(1));
}

}  // namespace
}  // namespace lds::test
