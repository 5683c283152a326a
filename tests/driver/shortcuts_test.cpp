// What makes a large file quicker must not change its report.

#include <fmt/format.h>
#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "support/text.h"
#include "tests/fix/support.h"
#include "tests/support/command.h"

namespace lds::test {
namespace {

using Catch::Contains;

/// Instances that are each large enough for a batch of their own. They share an array, which has a warning only in
/// some of them, and one of them is too large to run.
std::string large_instances() {
  std::string source = R"(template <int ROW, int ROWS = 32> __global__ void k(float* out) {
  __shared__ float tile[ROWS][ROW];
  tile[threadIdx.y][threadIdx.x] = out[0];
  __syncthreads();
  float sum = tile[threadIdx.x][threadIdx.y];
)";
  for (int i = 0; i < 700; ++i) source += fmt::format("  sum = sum * sum + {};\n", i);
  source += "  out[threadIdx.x] = sum;\n}\nvoid host(float* p) {\n";
  for (const char* arguments : {"32", "35", "64", "37", "32, 4096"})
    source += fmt::format("  k<{}><<<1, dim3(32, 32)>>>(p);\n", arguments);
  return source + "}\n";
}

TEST_CASE("the report of a large file is the same on any number of cores") {
  const auto on_cores = [](const std::string& jobs) {
    return lds_lint("--stdin-filename k.cu --no-cache --format json --jobs " + jobs, large_instances()).output;
  };
  const std::string alone = on_cores("1");
  CHECK_THAT(alone, Contains("32-way") && Contains("k<37, 32>") && Contains("bytes of shared memory") &&
                        Contains("\"effects\""));
  CHECK(on_cores("2") == alone);
  CHECK(on_cores("7") == alone);
}

TEST_CASE("launches share an evaluation only if they agree in all that it reads") {
  const Report report = lint_source(R"(__global__ void k(float* out, int stride, int pitch) {
  __shared__ float cells[2048];
  cells[threadIdx.x * stride] = out[threadIdx.x * pitch];
  __syncthreads();
  out[threadIdx.x] = cells[threadIdx.x];
}
void host(float* p) {
  k<<<1, 32>>>(p, 2, 1);
  k<<<1, 32>>>(p, 2, 8);
  k<<<1, 32>>>(p, 4, 8);
  k<<<3, 32>>>(p, 4, 8);
  k<<<1, 32>>>(p + 1, 2, 1);
})",
                                    "--no-advice");
  std::vector<std::pair<std::uint64_t, std::uint64_t>> counts;
  counts.reserve(report.kernels.size());
  for (const KernelPrediction& kernel : report.kernels)
    counts.emplace_back(kernel.totals.store_cycles.high, kernel.totals.global_load_sectors.high);
  CHECK(counts == decltype(counts){{2, 4}, {2, 32}, {4, 32}, {12, 96}, {2, 5}});
}

TEST_CASE_METHOD(WorkingFolder, "standard headers give the same report before and after they are precompiled") {
  add("own.h", "#ifndef OWN_H\n#define OWN_H\n#include <algorithm>\n#include <vector>\n#endif\n");
  add("vector", "#error This is no header.");
  const std::string source = "#include \"own.h\"\n" + warp_kernel("s[t * std::max(2, 1)] = n;");
  const std::string command = "--stdin-filename k.cu --format json --no-advice ";
  const std::string plain = lds_lint(command + "--no-cache", source).output;
  CHECK_THAT(plain, Contains("2-way"));
  for (const char* edit : {"", "// Again.", "// And again."})
    CHECK(lds_lint(command, source + edit, "cache").output == plain);
}

TEST_CASE_METHOD(WorkingFolder, "a precompiled standard header does not reach the code or the macros before it") {
  const std::string before = GENERATE(
      "constexpr int ERANGE = 32;\nconstexpr int kStride = ERANGE;\n",
      "#ifdef ERANGE\n#define kStride 1\n#else\n#define kStride 32\n#endif\n",
      "namespace std {}\nusing namespace std;\nconstexpr int gcd(long, long) { return 32; }\n"
      "constexpr int kStride = gcd(1, 1);\n",
      "#define _GLIBCXX_NUMERIC\n#include <numeric>\n#ifdef _STL_NUMERIC_H\n#define kStride 1\n#else\n"
      "#define kStride 32\n#endif\n",
      "#pragma pack(1)\n#include <complex>\n#pragma pack()\nconstexpr int kStride = 32 / alignof(std::complex<int>);\n",
      "namespace wire {\n#pragma pack(1)\n}\n#include <complex>\n#pragma pack()\nconstexpr int kStride = 32 / "
      "alignof(std::complex<int>);\n",
      "constexpr char toupper(long) { return 1; }\nconstexpr int kStride = 32 / sizeof(toupper(1));\n",
      "#include <stride.h>\n", "#undef ERANGE\n#include <string>\n#ifdef ERANGE\n#define kStride 32\n#endif\n");
  const std::string source = before + "#include <string>\n#include <numeric>\n" + warp_kernel("s[t * kStride] = 1;");
  CAPTURE(source);
  add("library/stride.h", "#ifdef ERANGE\n#define kStride 1\n#else\n#define kStride 32\n#endif\n");
  for (const char* edit : {"", "// Again.", "// And again."})
    CHECK_THAT(lds_lint("--stdin-filename k.cu --no-advice -- -isystem library", source + edit, "cache").output,
               Contains("32-way"));
}

TEST_CASE_METHOD(WorkingFolder, "a library is not taken for the compiler's because of where it is installed") {
  const std::string folder = GENERATE("toolkit", "c++/library");
  add("toolkit/cuda_runtime.h", "");
  add(folder + "/stride.h", "#ifdef ERANGE\n#define kStride 1\n#else\n#define kStride 32\n#endif\n");
  const std::string source = "#include <stride.h>\n#include <string>\n" + warp_kernel("s[t * kStride] = 1;");
  for (const char* edit : {"", "// Again.", "// And again."})
    CHECK_THAT(lds_lint("--stdin-filename k.cu --no-advice -- -isystem ./" + folder, source + edit, "cache").output,
               Contains("32-way"));
}

TEST_CASE_METHOD(WorkingFolder, "an edit before the standard headers is not read with them precompiled") {
  const auto output_of = [](const std::string& before) {
    const std::string source = before + "#include <string>\n" + warp_kernel("s[t * kStride] = 1;");
    return lds_lint("--stdin-filename k.cu --no-advice", source, "cache").output;
  };
  for (const std::string edit : {"", "// Again.\n"})
    CHECK_THAT(output_of(edit + "constexpr int kStride = 2;\n"), Contains("2-way"));
  CHECK_THAT(output_of("#ifdef ERANGE\nconstexpr int kStride = 1;\n#else\nconstexpr int kStride = 8;\n#endif\n"),
             Contains("8-way"));
}

TEST_CASE_METHOD(WorkingFolder, "standard headers that follow the user's code stay precompiled from edit to edit") {
  const std::string source =
      "#include <string>\nint failure = ERANGE;\nint lost = missing;\n#include <vector>\n" + warp_kernel("s[t] = 1;");
  const auto largest_entry = [&](const std::string& text) {
    lds_lint("--stdin-filename k.cu", text, "cache");
    std::uintmax_t bytes = 0;
    for (const auto& entry : std::filesystem::directory_iterator("cache")) bytes = std::max(bytes, entry.file_size());
    return bytes;
  };
  const std::uintmax_t of_prelude = largest_entry(source);
  CHECK(largest_entry(source + "// Again.") > of_prelude);
  // They would not be precompiled anew if the last parse had been thrown away.
  for (const auto& entry : std::filesystem::directory_iterator("cache")) {
    if (entry.file_size() > of_prelude) std::filesystem::remove(entry);
  }
  CHECK(largest_entry(source + "// And again.") > of_prelude);
}

TEST_CASE("the host side gives the same launches when it is read on another core") {
  // The comment adds an instance, which makes the early guess of the recipe wrong.
  const std::string comment = GENERATE("", "// lds-lint: template=<4> block=128\n");
  const std::string source = "#ifdef __CUDA_ARCH__\n#define THREADS 64\n#else\n#define THREADS 96\n#endif\n" + comment +
                             R"(template <int N> __global__ void k(float* p) { p[threadIdx.x * N] = 1; }
void f(float* p) { k<2><<<1, THREADS>>>(p); })";
  const auto on_cores = [&](const std::string& jobs) {
    return lds_lint("--stdin-filename k.cu --no-cache --format json --jobs " + jobs, source).output;
  };
  const std::string alone = on_cores("1");
  const nlohmann::json kernels = nlohmann::json::parse(alone)["kernels"];
  CHECK(std::ranges::count_if(kernels, [](const nlohmann::json& kernel) { return kernel["block"][0] == 96; }) == 1);
  CHECK(on_cores("2") == alone);
}

TEST_CASE("helpers that are inlined early leave each access its line and its array") {
  const Report report = lint_source(R"(
__device__ __forceinline__ float& at(float* p, int i) { return p[i]; }
__global__ void k(float* out) {
  __shared__ float a[1024], b[1024];
  float *first = a, *second = b;
  const int t = threadIdx.x;
  at(first, t) = at(second, t) = out[t];
  __syncthreads();
  out[t] = threadIdx.y ? at(second, t)
                       : at(first, t * 32);
}
void f(float* p) { k<<<1, dim3(32, 2)>>>(p); }
)");
  std::set<std::pair<unsigned, std::string>> conflicting;
  for (const SharedAccess& access : report.kernels.at(0).accesses) {
    if (access.conflict_cycles != Count::exactly(0)) conflicting.emplace(access.location.line, access.array);
  }
  CHECK(conflicting == std::set<std::pair<unsigned, std::string>>{{10, "a"}});
}

TEST_CASE("a static variable that another kernel writes is not taken to keep its first value") {
  const auto certainty_with = [](const std::string& statement) {
    const std::string other =
        "static __device__ int stride = 1;\n__global__ void other(int* p) { " + statement + " }\n";
    return lint_source(other + warp_kernel("s[t * stride] = 1;"), "--kernel k").kernels.at(0).totals.certainty;
  };
  CHECK(certainty_with("stride = *p;") == Certainty::bounded);
  CHECK(certainty_with("*p = stride;") == Certainty::exact);
}

TEST_CASE("a library's bodies are read only if they could lead to a kernel") {
  const auto report_with = [](const std::string& host) {
    return lint_source(R"(#include <algorithm>
#include <vector>
#include <filesystem>
template <class T> __global__ void k(T* p) { p[threadIdx.x] = 1; }
template <class T> void launch(T* p) { k<<<1, 32>>>(p); }
struct Own { float* p; };
void keep(std::vector<Own>& all) { all.push_back({}); }
)" + host,
                       "--dump parses");
  };
  const Report direct = report_with("void f(float* p) { launch(p); }");
  CHECK(direct.kernels.size() == 1);
  CHECK_THAT(direct.dump, !Contains("no function body skipped"));
  const std::string sorting = "void f(std::vector<Own>& all) { std::sort(all.begin(), all.end(), ";
  for (const std::string& host :
       {sorting + "[](auto a, auto) { launch(a.p); return false; }); }",
        "template <class T> constexpr auto go = &launch<T>;\n" + sorting +
            "[](auto a, auto) { go<std::remove_pointer_t<decltype(a.p)>>(a.p); return false; }); }",
        std::string("struct Made { int x; template <class T> Made(T* p) : x((launch(p), 1)) {} };\n"
                    "void f(std::vector<Made>& all, float* p) { all.emplace_back(p); }")})
    CHECK(report_with(host).kernels.size() == 1);
}

}  // namespace
}  // namespace lds::test
