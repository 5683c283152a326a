// A preamble must change nothing but the time.

#include <catch2/catch.hpp>

#include "tests/support/command.h"

namespace lds::test {
namespace {

using Catch::Contains;

constexpr auto kPreamble = "with a preamble";

/// A project whose `large.h` has enough identifiers to be worth a preamble. They are in a body that is skipped.
class LargeHeaders : public WorkingFolder {
 public:
  LargeHeaders() {
    add("large.h", R"(#pragma once
#pragma GCC system_header
#define TEN(x) x x x x x x x x x x
inline void filler(int a) { TEN(TEN(TEN(TEN(TEN(++a; ++a;))))) }
)");
  }

  /// Lints the source after one more edit at its end.
  Outcome lint(const std::string& source, const std::string& words = "", const std::string& path = "k.cu") {
    return lds_lint("--format json --dump parses --stdin-filename " + path + " " + words,
                    source + "\n// " + std::to_string(++edits_), cache_.path());
  }

  /// Checks that a source gives the report that it does without a cache, while its preamble is offered, made and
  /// loaded. Returns the last outcome.
  Outcome lint_thrice(const std::string& source, const std::string& words = "", const std::string& path = "k.cu") {
    const Outcome plain = lint(source, "--no-cache " + words, path);
    Outcome cached;
    for (int run = 0; run < 3; ++run) {
      cached = lint(source, words, path);
      CHECK(cached.output == plain.output);
      CHECK(cached.status == plain.status);
    }
    return cached;
  }

 private:
  ScratchFolder cache_;
  int edits_ = 0;
};

const std::string kOpening = "#include \"large.h\"\n#include \"own.h\"\n";
const std::string kStrided = warp_kernel("data[t] = s[t * STRIDE];");

TEST_CASE_METHOD(LargeHeaders, "what the opening headers leave behind is the same with a preamble") {
  const auto [header, rest, expected] = GENERATE(table<std::string, std::string, std::string>({
      // Instances that the header makes, and one that the file adds.
      {R"(template <int N> __global__ void k(float* p) { __shared__ float s[32][N]; s[threadIdx.x][0] = *p; *p = s[0][0]; }
inline void run(float* p) { k<8><<<1, 32>>>(p); k<2><<<1, 32>>>(p); k<32><<<1, 32>>>(p); k<4><<<2, 32>>>(p); })",
       "void host(float* p) { k<16><<<1, 32>>>(p); run(p); }", "k<16>"},
      // An error that costs one kernel.
      {"__device__ inline int stride() { return missing; }\n#define STRIDE stride()\n",
       kStrided + warp_kernel("data[t] = s[t * 2];", "other"), "undeclared identifier 'missing'"},
      // An error that Clang holds back until a kernel needs the function.
      {"inline int on_host() { return 2; }\n__host__ __device__ inline int both() { return on_host(); }\n#define "
       "STRIDE both()\n",
       kStrided, "__host__ function 'on_host'"},
      {"#include \"absent.h\"\n#if WIDE\n#define STRIDE 2\n#else\n#define STRIDE 4\n#endif\n", kStrided, "WIDE"},
      {"#include \"absent.h\"\n", "#if WIDE\n#define STRIDE 2\n#else\n#define STRIDE 4\n#endif\n" + kStrided, "WIDE"},
      {"#ifdef OTHER\n" + warp_kernel("s[t] = 1;", "hidden") + "#endif\n#define STRIDE 2\n", kStrided, "OTHER"},
      {"#define UNROLL #pragma unroll\n#define STRIDE 2\n",
       warp_kernel("UNROLL\nfor (int i = 0; i < 4; ++i) data[t + i] = s[t * STRIDE + 64 * i];"), "2-way"},
      {"#include <cstddef>\n",
       "#include <for_clang.h>\n#if defined(__NVCC__) && !defined(__clang__)\n#define STRIDE FOR_CLANG\n#endif\n" +
           kStrided,
       "8-way"},
      {"static __device__ int stride = 1;\ninline void set(int n) { cudaMemcpyToSymbol(stride, &n, 4); }\n#define "
       "STRIDE stride\n",
       kStrided, "bounded"},
      {"const char* text = \"__global__ void jit() {}\";\n#define STRIDE 2\n", kStrided, "this string has a kernel"},
      {"int on_host(); Missing m = on_host();\n__host__ __device__ inline int both() { return on_host(); }\n",
       "#define STRIDE both()\n" + kStrided, "'Missing'"},
      {"constexpr auto row = [](int t) { return t; };\n",
       "constexpr auto column = [](int t) { return t * 32; };\n" +
           warp_kernel("s[row(t)] = 1; data[t] = s[column(t)];"),
       "32-way"},
      {"constexpr int kFirst = __COUNTER__;\n", "#define STRIDE (1 + __COUNTER__)\n" + kStrided, "2-way"},
      // The header is read again by another name.
      {"__global__ void first(int* p) { __shared__ int a[999]; a[threadIdx.x * 4] = 1; *p = a[0]; }\n",
       "#define first second\n#include \"library/../own.h\"\n", "4-way"},
      // The specialisation comes after the header's use of the instance.
      {"template <int> struct Stride { static constexpr int value = 2; };\n"
       "template <int N> __device__ int stride() { return Stride<N>::value; }\n#define STRIDE stride<1>()\n" +
           kStrided,
       "template <> struct Stride<1> { static constexpr int value = 16; };", "16-way"},
  }));
  CAPTURE(header);
  add("own.h", header);
  add("library/for_clang.h", "#ifdef __clang__\n#define FOR_CLANG 8\n#endif\n");
  const Outcome outcome = lint_thrice(kOpening + rest, "--headers built-in -- -isystem library");
  CHECK_THAT(outcome.errors, Contains(kPreamble));
  CHECK_THAT(outcome.output, Contains(expected));
}

TEST_CASE_METHOD(LargeHeaders, "headers whose state a precompiled header would lose get no preamble") {
  const auto [header, rest] = GENERATE(table<std::string, std::string>({
      {"#define STRIDE 8\n#pragma push_macro(\"STRIDE\")\n#undef STRIDE\n#define STRIDE 1\n",
       "#pragma pop_macro(\"STRIDE\")\n"},
      {"#define STRIDE 8\n#define PRAGMA(x) _Pragma(#x)\nPRAGMA(push_macro(\"STRIDE\"))\n#undef STRIDE\n#define STRIDE "
       "1\n",
       "#pragma pop_macro(\"STRIDE\")\n"},
      {"#pragma clang attribute push(__attribute__((device)), apply_to = function)\n",
       "int stride() { return 8; }\n#pragma clang attribute pop\n#define STRIDE stride()\n"},
      {"constexpr int STRIDE = sizeof(__BASE_FILE__) + 3;\n", ""},
      {"#undef __NVCC__\n", "#ifdef __NVCC__\n#define STRIDE 1\n#else\n#define STRIDE 8\n#endif\n"},
      {"constexpr int STRIDE =\n", "8;\n"},
      {"namespace open {\n", "constexpr int STRIDE = 8;\n}\nusing open::STRIDE;\n"},
  }));
  CAPTURE(header);
  add("own.h", header);
  const Outcome outcome = lint_thrice(kOpening + rest + kStrided);
  CHECK_THAT(outcome.errors, !Contains(kPreamble));
  CHECK_THAT(outcome.output, Contains("8-way"));
}

TEST_CASE_METHOD(LargeHeaders, "a preamble keeps the names and the places of its headers") {
  add("include/own.h", "#define STRIDE 2\n" + kStrided);
  add("elsewhere/found.h", warp_kernel("data[t] = s[t * 4];", "found"));
  add(".git/HEAD", "");
  add("src/k.cu", "");
  const std::string file =
      GENERATE_COPY(std::string("src/k.cu"), std::string("./src/../src/k.cu"), std::string("whole"));
  const Outcome outcome = lint_thrice(
      "\xEF\xBB\xBF/* A\r\n licence. */ #include \"../large.h\" // Why.\r\n#pragma once\r\n\r\n  # include <own.h>\r\n"
      "#include \"absent.h\"\r\n#include \"found.h\"",
      "-- -Iinclude", file == "whole" ? (path() / "src/k.cu").string() : file);
  CHECK_THAT(outcome.errors, Contains(kPreamble));
  CHECK_THAT(outcome.output, Contains("2-way") && Contains("4-way") && Contains("absent.h"));
}

TEST_CASE_METHOD(LargeHeaders, "a preamble is dropped when a header changes or is hidden by a new one") {
  add("include/own.h", "#define STRIDE 2\n");
  CHECK_THAT(lint_thrice(kOpening + kStrided, "-- -Iinclude").errors, Contains(kPreamble));
  add(GENERATE("include/own.h", "own.h"), "#define STRIDE 8\n");
  CHECK_THAT(lint_thrice(kOpening + kStrided, "-- -Iinclude").output, Contains("8-way"));
}

TEST_CASE_METHOD(LargeHeaders, "files that open with the same includes share a preamble") {
  add("own.h", "#define STRIDE 2\n");
  CHECK_THAT(lint(kOpening + kStrided, "", "a.cu").errors, !Contains(kPreamble));
  CHECK_THAT(lint("// Another.\n" + kOpening + kStrided, "", "b.cu").errors, Contains(kPreamble));
  CHECK_THAT(lint(kOpening + kStrided, "-- -DOTHER", "c.cu").errors, !Contains(kPreamble));
}

TEST_CASE_METHOD(LargeHeaders, "no preamble is made that would not pay") {
  SECTION("for small headers") {
    add("own.h", "#define STRIDE 2\n");
    CHECK_THAT(lint_thrice("#include \"own.h\"\n" + kStrided).errors, !Contains(kPreamble));
  }
  SECTION("while a header is being edited") {
    for (const char* stride : {"2", "4", "8"}) {
      add("own.h", std::string("#define STRIDE ") + stride);
      CHECK_THAT(lint(kOpening + kStrided).errors, !Contains(kPreamble));
    }
  }
}

TEST_CASE_METHOD(LargeHeaders, "the trial of an edit to a header does not use the preamble of its old text") {
  add("own.h", R"(__global__ void k(float* p) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = *p;
  __syncthreads();
  *p = tile[threadIdx.x][threadIdx.y];
})");
  const Outcome outcome = lint_thrice(kOpening + "void host(float* p) { k<<<1, dim3(32, 32)>>>(p); }");
  CHECK_THAT(outcome.errors, Contains(kPreamble) && Contains("to try an edit"));
  CHECK_THAT(outcome.output, Contains("\"effects\""));
}

}  // namespace
}  // namespace lds::test
