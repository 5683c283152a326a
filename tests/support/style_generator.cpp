#include "tests/support/style_generator.h"

#include <fmt/args.h>
#include <fmt/format.h>

#include <array>

#include "tests/support/random.h"

namespace lds::test {
namespace {

using Choices = std::initializer_list<const char*>;

/// Fills a kernel's text from named random choices.
class Form {
 public:
  explicit Form(Random& random) : random_(random) {
    choose("T", {"float", "float", "float", "int", "double", "short", "unsigned char"});
    choose("I", {"int", "unsigned"});
    choose("align", {"", "", "__align__(16)"});
    choose("unroll", {"", "#pragma unroll", "#pragma unroll"});
    choose("pad", {"0", "0", "1", "2", "4"});
  }

  Form& choose(const char* name, Choices choices) {
    arguments_.push_back(fmt::arg(name, std::string(random_.pick(choices))));
    return *this;
  }

  std::string fill(const char* text) const { return fmt::vformat(text, arguments_); }

 private:
  Random& random_;
  fmt::dynamic_format_arg_store<fmt::format_context> arguments_;
};

std::string tile(Form& form) {
  return form.choose("N", {"16", "32", "64"})
      .choose("rows", {"4", "8", "16"})
      .choose("guard", {"", "if (x < n && y + j < n)"})
      .choose("column", {"ty + j", "(ty + j) ^ tx", "(ty + j + tx) % N"})
      .fill(R"(({T}* in, {T}* out, int n) {{
  constexpr int N = {N};
  __shared__ {align} {T} tile[N][N + {pad}];
  {I} tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * N + tx, y = blockIdx.y * N + ty;
  {unroll}
  for (int j = 0; j < N; j += {rows}) {guard}
    tile[ty + j][tx] = in[(y + j) * n + x];
  __syncthreads();
  {unroll}
  for (int j = 0; j < N; j += {rows}) {guard}
    out[(y + j) * n + x] = tile[tx][{column}];
}})");
}

std::string stencil(Form& form) {
  return form.choose("R", {"1", "2", "3"})
      .choose("P", {"1", "1", "2", "4"})
      .choose("rows", {"0", "R"})
      .fill(R"(({T}* in, {T}* out, int n) {{
  constexpr int R = {R}, P = {P}, W = 16 * P + 2 * R, H = 8 + 2 * R;
  __shared__ {align} {T} tile[H][W + {pad}];
  {I} tx = threadIdx.x, ty = threadIdx.y;
  for ({I} i = ty * 16 + tx; i < W * H; i += 128)
    tile[i / W][i % W] = in[(blockIdx.y * 8 + i / W) * n + blockIdx.x * 16 * P + i % W];
  __syncthreads();
  {T} sum[P] = {{}};
  {unroll}
  for (int p = 0; p < P; ++p)
    for (int dy = -{rows}; dy <= {rows}; ++dy)
      for (int dx = -R; dx <= R; ++dx)
        sum[p] += tile[ty + R + dy][tx * P + p + R + dx] * (dx + 5);
  for (int p = 0; p < P; ++p) out[(blockIdx.y * 8 + ty) * n + tx * P + p] = sum[p];
}})");
}

std::string gemm(Form& form) {
  return form.choose("F", {"float", "float", "float", "double", "int"})
      .choose("M", {"1", "2", "4", "8"})
      .choose("K", {"4", "8", "16"})
      .choose("A", {"(row) * (K + PAD) + (k)", "(k) * (B + PAD) + (row)"})
      .choose("column", {"tx * M + j", "tx * M + j", "j * 8 + tx"})
      .fill(R"(({F}* a, {F}* b, {F}* c, int n) {{
  constexpr int M = {M}, K = {K}, B = 8 * M, PAD = {pad};
  __shared__ {align} {F} as[(B + PAD) * (K + PAD)];
  __shared__ {align} {F} bs[K][B];
  auto at = []({I} row, {I} k) {{ return {A}; }};
  const {I} t = threadIdx.x, tx = t % 8, ty = t / 8;
  {F} sum[M][M] = {{}}, left[M], right[M];
  for (int base = 0; base < n; base += K) {{
    for ({I} i = t; i < B * K; i += 64) {{
      as[at(i / K, i % K)] = a[(blockIdx.y * B + i / K) * n + base + i % K];
      bs[i / B][i % B] = b[(base + i / B) * n + blockIdx.x * B + i % B];
    }}
    __syncthreads();
    {unroll}
    for (int k = 0; k < K; ++k) {{
      for (int i = 0; i < M; ++i) left[i] = as[at(ty * M + i, k)];
      for (int j = 0; j < M; ++j) right[j] = bs[k][{column}];
      for (int i = 0; i < M; ++i)
        for (int j = 0; j < M; ++j) sum[i][j] += left[i] * right[j];
    }}
    __syncthreads();
  }}
#pragma unroll
  for (int i = 0; i < M * M; ++i) c[(ty * M + i / M) * n + tx * M + i % M] = sum[i / M][i % M];
}})");
}

std::string structs(Form& form) {
  return form
      .choose("S", {"float3", "float4", "int3", "double3", "Three<float>", "Five", "Six", "Plain4", "Three<short>",
                    "uchar4", "short4"})
      .choose("use", {"v.x + v.y", "v.x + v.z", "v.y + v.z", "v.x + v.y + v.z", "v.z"})
      .choose("index", {"127 - t", "t ^ 1", "j", "(t + j) % 128"})
      .choose("trips", {"1", "4", "n"})
      .fill(R"(({S}* in, float* out, int n) {{
  __shared__ {align} {S} items[128];
  const {I} t = threadIdx.x;
  items[t] = in[blockIdx.x * 128 + t];
  __syncthreads();
  float sum = 0;
  for (int j = 0; j < {trips}; ++j) {{
    const {S} v = items[{index}];
    sum = sum * sum + {use};
  }}
  out[t] = sum;
}})");
}

std::string reduction(Form& form) {
  return form.choose("array", {"__shared__ T part[256]", "extern __shared__ char memory[]; T* part = (T*)memory"})
      .choose("threads", {"256", "blockDim.x"})
      .choose("last", {"1", "2", "4", "8"})
      .choose("step", {"if (t < s)\n part[t] += part[t + s]", "if (t < s)\n part[2 * t] += part[2 * t + s]",
                       "if (t % (2 * s) == 0)\n part[t] += part[t + s]"})
      .fill(R"(({T}* in, {T}* out, int n) {{
  using T = {T};
  {array};
  const {I} t = threadIdx.x;
  part[t] = blockIdx.x * 256 + t < n ? in[blockIdx.x * 256 + t] : 0;
  __syncthreads();
  {unroll}
  for ({I} s = {threads} / 2; s >= {last}; s /= 2) {{
    {step};
    __syncthreads();
  }}
  if (t == 0) {{
    T sum = 0;
    for (int i = 0; i < {last}; ++i)
      sum += part[i];
    out[blockIdx.x] = sum;
  }}
}})");
}

std::string neighbours(Form& form) {
  return form.choose("N", {"2", "3", "4", "6", "8"})
      .choose("start", {"0", "0", "1", "2", "4"})
      .choose("gap", {"1", "1", "1", "2"})
      .choose("before", {"1", "2", "3", "4", "64"})
      .fill(R"(({T}* in, {T}* out, int n) {{
  constexpr int N = {N}, PITCH = N + {pad};
  __shared__ {T} first[{before}];
  __shared__ {align} {T} cells[128 * PITCH + 32];
  const {I} t = threadIdx.x;
  if (t < {before})
    first[t] = in[n + t];
  {T} own[N];
  for (int i = 0; i < N; ++i) own[i] = in[i * 128 + t];
  {unroll}
  for (int i = 0; i < N; ++i)
    cells[t * PITCH + i] = own[i];
  __syncthreads();
  {T} sum = first[n];
  {unroll}
  for (int i = 0; i < N; i += {gap})
    sum += cells[(127 - t) * PITCH + {start} + i] * own[i];
  out[t] = sum;
}})");
}

}  // namespace

std::string generated_preamble() {
  return "template <class T> struct Three { T x, y, z; };\n"
         "struct Plain4 { float x, y, z, w; };\n"
         "struct Five { float x, y, z, mass; int id; };\n"
         "struct Six { float x, y, z, vx, vy, vz; };\n";
}

std::vector<std::string> generate_kernels(unsigned seed, unsigned count) {
  constexpr std::array kStyles = {tile, stencil, gemm, structs, reduction, neighbours};
  Random random(seed);
  std::vector<std::string> kernels;
  for (unsigned i = 0; i < count; ++i) {
    Form form(random);
    kernels.push_back(fmt::format("__global__ void k{}{}\n", i, kStyles.at(i % kStyles.size())(form)));
  }
  return kernels;
}

}  // namespace lds::test
