// The model of nvcc and ptxas. The instructions that are expected here are those of nvcc 13.0 for sm_90.

#include <catch2/catch.hpp>

#include <fmt/format.h>
#include "tests/support/command.h"
#include "tests/support/snippet.h"

namespace lds::test {
namespace {

using Catch::Contains;

TEST_CASE("a vector is loaded as wide as the words that are used of it") {
  const auto [use, instructions, cycles] = GENERATE(table<std::string, std::string, unsigned>({
      {"v[1]", "LDS.U16", 4},
      {"v[1] * v[3]", "LDS.64", 4},
      {"v[3] * v[5]", "LDS.U16", 8},
      {"v[5] * v[6]", "LDS.64", 4},
      {"v[1] * v[5] * v[7]", "LDS.128", 4},
  }));
  INFO(use);
  const KernelPrediction kernel = predict("alignas(16) short v[8]; *(int4*)v = ((int4*)s)[t]; data[t] = " + use + ";");
  CHECK(instructions_of(kernel) == instructions);
  CHECK(kernel.totals.load_cycles == Count::exactly(cycles));
}

TEST_CASE("a value that a loop shifts is loaded whole") {
  CHECK(instructions_of(predict("unsigned long long w = ((unsigned long long*)s)[t];\n#pragma unroll 1\n"
                                "for (int i = 0; i < n; ++i, w >>= 8) data[i] = (unsigned char)w;")) == "LDS.64");
}

TEST_CASE("alignment is followed through choices and loops, but not through a minimum or terms that cancel") {
  const std::string loop = "int i = t * 4;\n#pragma unroll 1\nfor (int j = 0; j < n; ++j) { USE; __syncthreads(); ";
  const auto [body, instructions] = GENERATE_COPY(table<std::string, std::string>({
      {"int i = t > n ? t * 4 : t * 8 + 4; USE;", "LDS.128"},
      {"int i = t > n ? t * 4 : t * 8 + 1; USE;", "LDS"},
      {"int i = min(t * 4, 64); USE;", "LDS"},
      {"int i = min(t, n) * 4; USE;", "LDS.128"},
      {"int i = (n * 4 - t) * 17 + t; USE;", "LDS"},
      {loop + "i ^= 1024; }", "LDS.128"},
      {loop + "i = (i + 512) % 1536; }", "LDS.128"},
      {loop + "i ^= 1025; }", "LDS"},
  }));
  INFO(body);
  CHECK(instructions_of(predict(
            "__shared__ int a[4096];\n#define USE data[t] += a[i] * a[i + 1] * a[i + 2] * a[i + 3]\n" + body)) ==
        instructions);
}

TEST_CASE("variables that lie side by side are read as one, unless a call of printf parts them") {
  const auto loads = [](const std::string& between) {
    return predict("__shared__ int a, b; if (t == 0) a = n, b = -n; __syncthreads(); int v = a; " + between +
                   "; data[t] = v * b;")
        .totals.load_cycles;
  };
  CHECK(loads("") == Count::exactly(1));
  CHECK(loads("printf(\"%d\", v)") == Count::exactly(2));
}

TEST_CASE("an atomic whose lanes are known to have one address is combined, where ptxas can") {
  const auto [body, conflicts] = GENERATE(table<std::string, unsigned>({
      {"atomicAdd(s, data[t]);", 0},
      {"atomicMax(s + n, data[t]);", 0},
      {"data[t] = atomicAdd(s + blockIdx.x, 1);", 0},
      {"data[t] = atomicAdd(s, data[t]);", 0},
      {"if (t < 8) data[t] = atomicAdd(s, data[t]);", 7},
      {"data[t] = atomicOr(s, data[t]);", 31},
      {"atomicExch(s, data[t]);", 31},
      {"for (int i = 0; i < n; ++i) atomicOr(s + i, t);", 0},
      {"atomicAdd(s + __shfl_sync(~0u, t / 32, 0), t);", 0},
      {R"(asm volatile("red.shared.add.u32 [%0], %1;" :: "r"((unsigned)__cvta_generic_to_shared(s)), "r"(t));)", 0},
      {"int i = 0; while (i * i < t * n) ++i; atomicAdd(s + i, n);", 3},
      {"atomicAdd(s + threadIdx.y, data[t]);", 31},
  }));
  INFO(body);
  CHECK(predict(body, "--arg n=5").totals.conflict_cycles == Count::exactly(conflicts));
}

TEST_CASE("a table of zeros is read like any other, so an atomic through it is not combined") {
  const Report report = lint_source(
      "__constant__ const int zeros[32] = {};\n" + kernel_with("atomicAdd(s + zeros[t], n);"), "--block 32");
  CHECK(report.kernels.at(0).totals.conflict_cycles == Count::exactly(31));
}

TEST_CASE("a pointer to shared memory is followed through copies of a struct") {
  const Report report =
      lint_source("struct View { int* p; }; __device__ View copy(const View& view) { return view; }\n" +
                      kernel_with("data[t] = copy(copy(View{s})).p[2 * t];"),
                  "--block 32");
  CHECK(report.kernels.at(0).totals.conflict_cycles == Count::exactly(1));
}

TEST_CASE("a load in inline PTX whose result is not used is dropped, unless the PTX says volatile") {
  const auto conflicts = [](const std::string& instruction, const std::string& use) {
    return predict(
               fmt::format(
                   R"(int v; asm volatile("{}, [%1];" : "=r"(v) : "r"((unsigned)__cvta_generic_to_shared(s + 32 * t))); {})",
                   instruction, use))
        .totals.conflict_cycles;
  };
  const std::string matrix = "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}";
  CHECK(conflicts(matrix, "") == Count::exactly(0));
  CHECK(conflicts(matrix, "data[t] = v;") == Count::exactly(7));
  CHECK(conflicts("ld.volatile.shared.u32 %0", "") == Count::exactly(31));
}

TEST_CASE("a conflict that rests on how nvcc unrolls a loop is a note") {
  const auto summing = [](const std::string& pragma, const std::string& pitch) {
    return lint_body("__shared__ int a[4096]; int v = 0;\n" + pragma +
                         "\nfor (int i = 0; i < n; ++i) v = v * v + a[t * " + pitch + " + i];\ndata[t] = v;",
                     "--arg n=32");
  };
  const Report guessed = summing("", "36");
  CHECK(guessed.findings.at(0).severity == Severity::note);
  CHECK_THAT(guessed.findings[0].details.back(), Contains("16 bytes at a time") && Contains("how it unrolls the loop"));
  CHECK(guessed.kernels.at(0).totals.certainty == Certainty::assumed);
  CHECK(summing("", "32").findings.at(0).severity == Severity::warning);
  CHECK(summing("#pragma unroll 1", "36").findings.at(0).severity == Severity::warning);
  CHECK(summing("", "33").kernels.at(0).totals.certainty == Certainty::exact);
}

TEST_CASE("16-bit reads whose address nvcc may derive from another's are left apart, and say so") {
  const auto reading = [](const std::string& written) {
    return lint_source(
               "#include <cuda_fp16.h>\n__global__ void k(half* data, int n) { __shared__ half a[512]; int t = "
               "threadIdx.x; a[" +
                   written + "] = data[t]; __syncthreads(); data[t] = a[4*t] * a[4*t+1] * a[4*t+2] * a[4*t+3]; }",
               "--block 32")
        .kernels.at(0);
  };
  const KernelPrediction derived = reading("t");
  CHECK(instructions_of(derived) == "STS.U16 LDS.U16");
  CHECK_THAT(derived.accesses.back().reason_text(), Contains("how it computes the address"));
  CHECK(instructions_of(reading("t + n")) == "STS.U16 LDS.64");
}

TEST_CASE("arithmetic that hides a branch keeps loads apart") {
  const auto [declaration, function, flags, instructions] =
      GENERATE(table<std::string, std::string, std::string, std::string>({
          {"float", "1 / ", "", "LDS"},
          {"float", "1 / ", "-- --use_fast_math", "LDS.64"},
          {"__align__(16) float", "1 / ", "", "LDS.64"},
          {"float", "sqrtf", "", "LDS"},
          {"float", "rsqrtf", "", "LDS.64"},
          {"__align__(16) float", "sinf", "", "LDS"},
          {"float", "__sinf", "", "LDS.64"},
      }));
  CAPTURE(declaration, function, flags);
  const std::string body =
      fmt::format("__shared__ {} a[64]; data[99] = {}(a[2 * t]); data[t] = a[2 * t + 1];", declaration, function);
  CHECK(instructions_of(predict(body, flags)) == instructions);
}

TEST_CASE("a width is a guess in a loop that a long function may keep nvcc from unrolling") {
  const auto summing = [](const std::string& term) {
    return predict("__shared__ float a[2048]; float v = 0; for (int i = 0; i < 32; ++i) v += " + term +
                   "; data[t] = v;")
        .totals.certainty;
  };
  CHECK(summing("powf(a[t * 36 + i], n)") == Certainty::assumed);
  CHECK(summing("a[t * 36 + i] * n") == Certainty::exact);
}

TEST_CASE("one value can be given to every argument that has none") {
  CHECK(predict("data[t] = s[t * n];", "--arg *=4").accesses.at(0).ways == Count::exactly(4));
  CHECK(predict("data[t] = s[t * n];", "--arg *=4 --arg n=2").accesses.at(0).ways == Count::exactly(2));
}

TEST_CASE("a small vector is loaded whole, however its members are used") {
  const auto [type, use, bytes] = GENERATE(
      table<std::string, std::string, unsigned>({{"half2", "__hadd(n > 1 ? p.x : half(), n > 2 ? p.y : half())", 4},
                                                 {"short2", "p.x + p.y", 4},
                                                 {"short4", "p.x + p.y + p.z + p.w", 8}}));
  const Report report =
      lint_source("#include <cuda_fp16.h>\n" +
                  warp_kernel(fmt::format("const {0} p = (({0}*)s)[t]; data[t] = (float)({1});", type, use)));
  const std::vector<SharedAccess>& accesses = report.kernels.at(0).accesses;
  REQUIRE(accesses.size() == 1);
  CHECK(accesses[0].bytes == bytes);
}

}  // namespace
}  // namespace lds::test
