#include <catch2/catch.hpp>
#include <filesystem>
#include <iostream>

#include "support/input_error.h"
#include "tests/support/snippet.h"

namespace lds::test {
namespace {

using Catch::Contains;

TEST_CASE("either language compiles for either vendor, beside the standard library") {
  const std::string includes =
      GENERATE("#include <cuda_fp16.h>\n#include <cuda_bf16.h>\n",
               "#include <hip/hip_fp16.h>\n#include <hip/hip_bf16.h>\nusing nv_bfloat16 = __hip_bfloat16;\n");
  const std::string arch = GENERATE("sm_80", "gfx90a", "gfx1201");
  const std::string source = includes + R"(
    #include <algorithm>
    #include <cmath>
    #include <cstdio>
    #include <cstring>
    #include <math.h>
    #include <vector>
    using namespace std;
    __global__ void __launch_bounds__(64, 2) k(float4* data, half2* pairs, double* wide, nv_bfloat16* brains) {
      __shared__ float tile[64];
      float4 v = data[threadIdx.x];
      half h = pairs[0].x * __float2half(v.x) + half(1);
      h += 2;
      brains[0] = brains[1] + __float2bfloat16(h > half(0) ? 1.f : float(-h));
      pairs[1] = __hfma2(pairs[2], pairs[3], __floats2half2_rn(v.y, h));
      tile[threadIdx.x] = std::max(expf(v.x), std::sqrt(v.y)) + rsqrtf(v.z) + tanh(v.w) + pow(v.x, 2) + __half2float(h) + erff(v.x);
      wide[threadIdx.x] = exp(wide[0]) + std::sin(wide[1]) + sqrt(2) + fmax(wide[2], 0) + (isnan(v.x) ? INFINITY : M_PI);
      __syncthreads();
      if (__syncthreads_or(v.x > 0)) printf("%f\n", v.x);
      atomicAdd(&data->x, __shfl_xor_sync(~0u, tile[63 - threadIdx.x], 1));
      atomicExch(&data->y, 1.0f);
      atomicDec((unsigned*)wide, atomicInc((unsigned*)wide, tex2D<uchar4>(0, 1.f, 2.f).x));
      data[1] = make_float4(v.x, min(v.y, 1.0f), abs(v.z), 0);
    }
    int main() { std::vector<float> host(4, sqrt(2.0f)); printf("%f", fabs(host[0])); })";
  const Report report = lint_source(source, "--arch " + arch);
  CHECK(findings_of(report).empty());
  CHECK(report.kernels.at(0).totals.conflict_cycles == Count::exactly(0));
}

TEST_CASE("the user's macros do not reach into the built-in headers") {
  const std::string source = "#define U 3\n#include <cuda_fp16.h>\n" + kernel_with("s[t * A * B] = (T)N + U;");
  CHECK(lint_source(source, "--block 32 --arch gfx1100 -- -DA=2,B=2 -DT=int -DN=1").kernels.at(0).totals.store_cycles ==
        Count::exactly(4));
}

TEST_CASE("the standard headers that a runtime brings along need no include") {
  CHECK(predict("s[t * std::min(2, 4)] = std::is_same<int, int>::value;", "--arch gfx1100").totals.store_cycles ==
        Count::exactly(2));
}

TEST_CASE("rocPRIM is read from where it is installed") {
  if (!std::filesystem::exists("/usr/include/rocprim")) {
    std::cout << "SKIPPED: this needs Debian's librocprim-dev\n";
    return;
  }
  const std::string body =
      "using Scan = rocprim::block_scan<int, 256>; __shared__ Scan::storage_type storage;\n"
      "Scan().inclusive_scan(data[t], data[t], storage);";
  const std::string includes = "#include <hip/hip_runtime.h>\n#include <rocprim/block/block_scan.hpp>\n";
  const KernelPrediction kernel = lint_source(includes + kernel_with(body), "--block 256").kernels.at(0);
  CHECK(kernel.totals.certainty == Certainty::exact);
  CHECK(kernel.accesses.at(0).location.line == 5);
}

TEST_CASE("cooperative groups need no toolkit") {
  const std::string body =
      "namespace cg = cooperative_groups; auto block = cg::this_thread_block(); auto tile = "
      "cg::tiled_partition<8>(block);"
      "s[tile.meta_group_rank() * 32 + cg::reduce(tile, tile.thread_rank(), cg::plus<unsigned>())] = 1; "
      "cg::sync(block);";
  const std::string header = GENERATE("cooperative_groups.h", "hip/hip_cooperative_groups.h");
  const Report report = lint_source("#include <" + header + ">\n" + kernel_with(body), "--arch gfx1100 --block 16,2");
  CHECK(report.kernels.at(0).totals.store_cycles == Count::exactly(4));
}

TEST_CASE("the language chooses the default architecture, and compiler flags override it") {
  CHECK(lint_source("__global__ void k() {}").kernels.at(0).architecture == "sm_90");
  CHECK(lint_source("#include <hip/hip_runtime.h>\n__global__ void k() {}").kernels.at(0).architecture == "gfx942");
  CHECK(predict("", "-- -gencode arch=compute_80,code=sm_80").architecture == "sm_80");
  CHECK(predict("", "-- --offload-arch=gfx90a:xnack-").architecture == "gfx90a");
  CHECK(predict("", "--arch sm_86 -- -arch=sm_80").architecture == "sm_86");
}

TEST_CASE("compiler flags pass only if they are known to be harmless") {
  CHECK(predict("s[t * STRIDE] = 1;", "-- -D STRIDE=4 -std=c++20 -Wall -lineinfo -Xcompiler -fPIC -o x.o")
            .totals.store_cycles == Count::exactly(4));
  CHECK_THROWS_WITH(options_from("-- -Xclang -load"), Contains("unknown compiler flag '-Xclang'"));
  CHECK_THROWS_WITH(options_from("-- -I"), Contains("'-I' needs a value"));
  CHECK(options_from("-- -fplugin=x.so").flags.preprocessor.empty());
}

TEST_CASE("device code that does not compile is a failure") {
  CHECK_THROWS_WITH(lint_body("s[t] = missing;"),
                    Contains("test.cu:2:8: error: use of undeclared identifier 'missing'"));

  CHECK_THROWS_WITH(lint_source("typedef missing T; __global__ void k(T*) {}"), Contains("unknown type name"));
  CHECK_THROWS_WITH(lint_source("void host(); __global__ void k() { host(); }"), Contains("error"));
  CHECK_THROWS_WITH(lint_body("struct S {} v; atomicAdd(&v, v);"), Contains("test.cu:2:"));
}

TEST_CASE("a device function with shared memory that no kernel calls is listed") {
  const std::string function = "template <class T> __device__ T f() { __shared__ T a[32]; return a[0]; }\n";
  CHECK(findings_of(lint_source(function)) ==
        std::vector<std::string>{"1: note: 'f' is not analysed: no kernel calls it"});
  CHECK(lint_source(function + kernel_with("data[t] = f<int>();")).findings.empty());
}

TEST_CASE("lambdas in two openings of a namespace keep their own bodies") {
  const auto cycles_with = [](const std::string& stride) {
    const Report report = lint_source(R"(namespace at { constexpr auto row = [](int t) { return t; }; }
namespace at { constexpr auto column = [](int t) { return t * )" +
                                      stride + R"(; }; }
__global__ void k(float* p) {
  __shared__ float s[1024];
  s[at::row(threadIdx.x)] = *p;
  __syncthreads();
  *p = s[at::column(threadIdx.x)];
}
void host(float* p) { k<<<1, 32>>>(p); })");
    return report.kernels.at(0).totals.conflict_cycles;
  };
  CHECK(cycles_with("8") == Count::exactly(7));
  CHECK(cycles_with("3") == Count::exactly(0));
}

}  // namespace
}  // namespace lds::test
