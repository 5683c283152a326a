// Edits of the tiles that a kernel carves from a buffer, reaches through pointers, or gives to the tensor cores.

#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "tests/fix/support.h"

namespace lds::test {
namespace {

using Catch::Contains;

constexpr auto kAll = "--unsafe-fixes";

/// A kernel with a dynamic buffer `arena`.
std::string dynamic(const std::string& body, const std::string& bytes, const std::string& host = "") {
  return "constexpr int N = 48;\n__global__ void k(float* out, int n) {\n  extern __shared__ char arena[];\n  const "
         "int x = threadIdx.x, y = threadIdx.y;\n  out[N] = 0;\n" +
         body + "\n}\nvoid host(float* out, int n) {\n" + host + "  k<<<1, dim3(32, 32), " + bytes +
         ">>>(out, n);\n}\n";
}

/// Rows of 48 cannot be swizzled. `b` is read by rows.
const std::string kTwoTiles =
    "  float* a = (float*)arena;\n  float* b = a + 32 * N;\n  a[y * N + x] = b[y * N + x] = out[x];\n  "
    "__syncthreads();\n"
    "  out[x] = a[x * N + y] * b[y * N + 31 - x];";

TEST_CASE("a conflict in a dynamic buffer is named by its tile") {
  const Report report = lint_source(dynamic(kTwoTiles, "12288"));
  CHECK_THAT(report.findings.at(0).message, Contains("reading 'a' in 'arena'"));
  CHECK_THAT(report.fixes.at(0).message, Contains("pad each row of 'a' by 1") && !Contains("'b'"));
  CHECK(verdict_on(report.fixes.at(0)) == "launch-size");
}

TEST_CASE("a tile's pitch changes together with the tiles behind it and the size at the launch") {
  const Edited edited(dynamic(kTwoTiles, "12288"), kAll);
  CHECK_THAT(edited.text, Contains("  constexpr int A_PITCH = N + 1;\n  float* a =") &&
                              Contains("float* b = a + 32 * A_PITCH;") &&
                              Contains("a[x * A_PITCH + y] * b[y * N + 31 - x]") && Contains("dim3(32, 32), 12416>>>"));
  CHECK_FALSE(edited.has_warning());
  CHECK_THAT(Edited(dynamic(kTwoTiles, "bytes", "  const int bytes = 64 * N * 4;\n"), kAll).text,
             Contains("bytes = 64 * (N + 1) * 4;"));
  CHECK_THAT(Edited(dynamic(kTwoTiles, "16384"), kAll).text, Contains("A_PITCH") && Contains("dim3(32, 32), 16384>>>"));
}

TEST_CASE("a tile does not grow if the size at the launch cannot follow") {
  const auto pads = [](const std::string& bytes) {
    return Edited(dynamic(kTwoTiles, bytes), kAll).text.find("A_PITCH") != std::string::npos;
  };
  CHECK_FALSE(pads("n"));
  const std::string full = dynamic(kTwoTiles + "\n  ((float*)arena)[12287] = 0;", "49152");
  CHECK_THAT(Edited(full, kAll).text, Contains("49152>>>"));
}

TEST_CASE("a tile does not grow if a launch or a limit would stay behind") {
  const std::string host =
      GENERATE("  cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, 12288);\n",
               "#ifdef TWICE\n  k<<<1, dim3(32, 32), 12288>>>(out, n);\n#endif\n", "  static auto* kept = k;\n");
  CHECK_THAT(first_fix(dynamic(kTwoTiles, "12288", host)).message, Contains("swizzle") && Contains("no more memory"));
}

TEST_CASE("the variable that gives a launch its size is raised only if nothing else uses it") {
  const auto edited = [](const std::string& more) {
    return Edited(dynamic(kTwoTiles, "bytes", "  const int bytes = 12288;\n" + more), kAll).text;
  };
  CHECK_THAT(edited("  cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);\n"),
             Contains("bytes = 12416;"));
  CHECK_THAT(edited("  cudaMemset(out, 0, bytes);\n"), Contains("bytes = 12288;") && Contains("bytes + 128>>>"));
}

TEST_CASE("all that must be checked is said, such as another name for the dynamic memory") {
  const std::string debug = "\n#ifdef DEBUG\n  extern __shared__ float all[];\n  out[1] = all[n];\n#endif";
  CHECK(first_fix(dynamic(kTwoTiles, "12288")).more_caveats.empty());
  CHECK(first_fix(dynamic(kTwoTiles + debug, "12288")).more_caveats.at(0).kind == Caveat::Kind::other_use);
}

TEST_CASE("wmma's fragments stay aligned, and a stride that an argument sets is not replaced") {
  const auto is_edited = [](const std::string& arguments) {
    const std::string source =
        "#include <mma.h>\nusing namespace nvcuda::wmma;\n__global__ void k(half* in, float* out, int n) {\n"
        "  __shared__ __align__(32) half tile[32][64];\n"
        "  for (int i = threadIdx.x; i < 2048; i += 32) tile[i / 64][i % 64] = in[i];\n  __syncthreads();\n"
        "  fragment<matrix_a, 16, 16, 16, half, row_major> a;\n  load_matrix_sync(a, " +
        arguments + ");\n  out[threadIdx.x] = a.x[0] + a.x[7];\n}\nvoid host(half* in) { k<<<1, 32>>>(in, 0, 0); }";
    return Edited(source, kAll).text.find("64 + 8") != std::string::npos;
  };
  CHECK(is_edited("&tile[2][0], 64"));
  CHECK_FALSE(is_edited("&tile[1][0], 64"));
  CHECK_FALSE(is_edited("&tile[2][0], n ? 0 : 64"));
}

TEST_CASE("a buffer that is used again for a tile of another shape keeps both right") {
  const std::string again =
      "\n  __syncthreads();\n  float* c = (float*)arena;\n  c[y * 32 + x] = out[y];\n  __syncthreads();\n  out[y] = "
      "c[y * 32 + 31 - x];";
  const Edited edited(dynamic(kTwoTiles + again, "12288"), kAll);
  CHECK_THAT(edited.text, Contains("a[x * A_PITCH + y]") && Contains("c[y * 32 + x]"));
  // Here the second view reads what the first has written.
  const std::string view = "\n  const float* c = (float*)arena;\n  out[y] = c[y * 32 + x];";
  CHECK(verdict_on(first_fix(dynamic(kTwoTiles + view, "12288"))) == "other-data");
}

TEST_CASE("tiles with the same swizzle share a helper") {
  const Edited edited(
      dynamic("  float *a = (float*)arena, *b = a + 1024;\n  a[x << 5 | y] = b[x << 5 | y] = out[x];\n  "
              "__syncthreads();\n  out[x] = a[y << 5 | x] * *(b + (y << 5) + x);",
              "8192"));
  CHECK_THAT(
      edited.text,
      Contains("static __device__ inline int arena_index(int i) { return i ^ ((i >> 5) & 31); }\n\n__global__") &&
          Contains("a[arena_index(y << 5 | x)] * *(b + arena_index((y << 5) + x))"));
  CHECK_FALSE(edited.has_warning());
}

TEST_CASE("arrays of the same name get helpers that are named after their kernels") {
  const auto strided = [](const std::string& name) {
    return "__global__ void " + name + R"((float* out) {
  __shared__ float cells[1024];
  cells[threadIdx.x * 32] = out[0];
  __syncthreads();
  out[threadIdx.x] = cells[threadIdx.x];
}
void run_)" +
           name + "(float* p) { " + name + "<<<1, 32>>>(p); }\n";
  };
  const Edited both(strided("first") + strided("second"));
  CHECK_THAT(both.text,
             Contains("int first_cells_index(") && Contains("'cells' in second ") && Contains("[second_cells_index("));
  CHECK_FALSE(both.has_warning());
  CHECK_THAT(Edited(strided("first")).text, Contains("int cells_index("));
}

TEST_CASE("a field of a struct is a tile") {
  const std::string source = "struct Both { float a[32][32]; float b[32]; };\n" +
                             dynamic(
                                 "  Both& s = *(Both*)arena;\n  s.a[y][x] = s.b[x] = out[x];\n  __syncthreads();\n  "
                                 "out[x] = s.a[x][y] + s.b[y];",
                                 "sizeof(Both)");
  CHECK_THAT(Edited(source, kAll).text, Contains("float a[32][32 + 1]; float b[32];") && Contains("sizeof(Both)>>>"));
}

TEST_CASE("a pitch is followed into helpers, and out of a variable that serves something else too") {
  const std::string helper =
      "template <int W> __device__ float get(const float* p, int row, int col) { return p[row * W + col]; }\n";
  const std::string source = helper +
                             "template <int W> __global__ void k(float* out) {\n  __shared__ float tile[32 * W];\n"
                             "  const int x = threadIdx.x, y = threadIdx.y, me = y * W + x;\n  tile[me] = out[me];\n  "
                             "__syncthreads();\n  out[me] = get<W>(tile, x, y);\n}\n"
                             "void host() { k<48><<<1, dim3(32, 32)>>>(0); }";
  CHECK_THAT(Edited(source).text, Contains("constexpr int TILE_PAD = 1;\n\ntemplate <int W> __device__") &&
                                      Contains("p[row * (W + TILE_PAD) + col]") &&
                                      Contains("tile[32 * (W + TILE_PAD)];") &&
                                      Contains("tile[y * (W + TILE_PAD) + x] = out[me];"));
}

TEST_CASE("a flat tile whose padding does not work gets a swizzle in its place") {
  const Edited edited("#define N 16\n" +
                      launched("  __shared__ float tile[N * (N + 1)];\n  tile[y * (N + 1) + x] = out[y * N + x];\n  "
                               "__syncthreads();\n  out[y * N + x] = tile[x * (N + 1) + y];",
                               "N, N"));
  CHECK_THAT(edited.text, Contains("tile[N * N];") && Contains("tile[tile_index(x * N + y)]"));
  CHECK_FALSE(edited.has_warning());
}

std::string wmma_reading(const std::string& stride) {
  return "#include <mma.h>\nusing namespace nvcuda::wmma;\n" +
         launched(
             "  __shared__ __align__(32) half tile[16][64];\n  for (int i = 0; i < 32; ++i) tile[i / 2][i % 2 * 32 + "
             "x] = out[i];\n  __syncthreads();\n"
             "  fragment<matrix_a, 16, 16, 16, half, row_major> a;\n  for (int i = 0; i < 64; i += 16) { "
             "load_matrix_sync(a, &tile[0][i], " +
                 stride + "); out[i] = a.x[0]; }",
             "32");
}

TEST_CASE("the stride of wmma changes together with the padding") {
  const Edited edited(wmma_reading("64"));
  CHECK_THAT(edited.text, Contains("constexpr int tile_pitch = 64 + 8;") && Contains("tile[16][tile_pitch];") &&
                              Contains("&tile[0][i], tile_pitch)"));
  CHECK_FALSE(edited.has_warning());
  CHECK(Edited(wmma_reading("n"), std::string(kAll) + " --arg n=64").text == wmma_reading("n"));
}

TEST_CASE("a tile that cp.async.cg fills and ldmatrix reads has its chunks swizzled") {
  const Edited edited(launched(R"(  __shared__ __align__(128) short tile[32][64];
  for (int i = 0; i < 32; i += 4)
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" :: "r"((unsigned)__cvta_generic_to_shared(&tile[i + x / 8][x % 8 * 8])), "l"(out + i * 32 + x * 4));
  __syncthreads();
  for (int i = 0; i < 64; i += 8) {
    int4 v;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w) : "r"((unsigned)__cvta_generic_to_shared(&tile[x][i])));
    ((int4*)out)[i * 32 + x] = v;
  })",
                               "32"));
  CHECK_THAT(edited.text, Contains("return tile[row][col ^ ((row & 7) << 3)];") && Contains("&tile_at(x, i)"));
  CHECK_FALSE(edited.has_warning());
}

/// A small likeness of CuTe's tensors, in a system header.
std::string with_tensor(const std::string& layout, const std::string& more = "") {
  return R"(# 1 "cute.h" 1 3
namespace cute {
template <int B, int M, int S> struct Swizzle { __device__ int operator()(int i) const { return i ^ (i >> S & ((1 << B) - 1) << M); } };
struct Rows { __device__ int operator()(int row, int col) const { return row * 32 + col; } };
template <class A, class O, class B> struct ComposedLayout { __device__ int operator()(int row, int col) const { return A{}(B{}(row, col)); } };
template <class A, class B> __host__ __device__ ComposedLayout<A, void, B> composition(A, B) { return {}; }
template <auto N> struct C {};
template <int N> using Int = C<N>;
template <int A, int B> C<A + B> operator+(C<A>, C<B>) { return {}; }
template <int N> struct Strided { __device__ int operator()(int row, int col) const { return row * N + col; } };
template <int N> Strided<N> make_layout(C<N>) { return {}; }
struct Pointer { float* p; };
__device__ inline Pointer make_smem_ptr(float* p) { return {p}; }
template <class L> struct Tensor { float* p; __device__ float& operator()(int row, int col) { return p[L{}(row, col)]; } };
template <class L> __device__ Tensor<L> make_tensor(Pointer to, L) { return {to.p}; }
}
# 13 "test.cu" 2
using namespace cute;
template <class L> __global__ void k(float* out, L layout) {
  __shared__ float cells[1280];
  auto tile = make_tensor(make_smem_ptr(cells), layout);
  tile(threadIdx.y, threadIdx.x) = out[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile(threadIdx.x, threadIdx.y);
)" + more +
         "}\nvoid host(float* p) {\n  auto layout = " + layout + ";\n  k<<<1, dim3(32, 32)>>>(p, layout);\n}\n";
}

TEST_CASE("a CuTe layout gets the Swizzle that frees it") {
  CHECK(Edited(with_tensor("Rows{}"), kAll).text == with_tensor("composition(Swizzle<5, 0, 5>{}, Rows{})"));
  CHECK(Edited(with_tensor("composition(Swizzle<2,3,3>{}, Rows{})"), kAll).text ==
        with_tensor("composition(Swizzle<5,0,5>{}, Rows{})"));
  const Fix advice = first_fix(with_tensor("Rows{}", "  out[1] = cells[threadIdx.x];\n"));
  CHECK(verdict_on(advice) == "bypasses-tensor");
  CHECK_THAT(advice.message, Contains("composition(Swizzle<5, 0, 5>{}, layout)"));
}

TEST_CASE("the padding in a CuTe stride is a knob, also for an instance that is named") {
  const std::string source = with_tensor("make_layout(Int<32>{} + Int<2>{})");
  CHECK(Edited(source, kAll).text == with_tensor("make_layout(Int<32>{} + Int<1>{})"));
  CHECK(Edited(source, kAll + std::string(" --kernel k<cute::Strided<34>>")).text == Edited(source, kAll).text);
  const Fix advice = first_fix(with_tensor("make_layout(Int<32>{} + Int<2>{})", "  out[1] = cells[threadIdx.x];\n"));
  CHECK(advice.kind != Fix::Kind::edit);
}

}  // namespace
}  // namespace lds::test
