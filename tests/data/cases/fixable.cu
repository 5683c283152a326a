// Kernels with static arrays for `lds-lint --fix`, with input that shows any element that goes astray.
#include <cooperative_groups.h>
#include <cuda_fp16.h>

#include "checked_run.h"

namespace cg = cooperative_groups;

constexpr int kSide = 8192;
constexpr size_t kBytes = size_t{kSide} * kSide * 8;

__global__ void transpose32(float* out, const float* in, int n) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = in[(blockIdx.y * 32 + threadIdx.y) * n + blockIdx.x * 32 + threadIdx.x];
  __syncthreads();
  out[(blockIdx.x * 32 + threadIdx.y) * n + blockIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

template <int TILE>
__global__ void transpose16(float* out, const float* in, int n) {
  __shared__ float tile[TILE][TILE];
  tile[threadIdx.y][threadIdx.x] = in[(blockIdx.y * TILE + threadIdx.y) * n + blockIdx.x * TILE + threadIdx.x];
  __syncthreads();
  out[(blockIdx.x * TILE + threadIdx.y) * n + blockIdx.y * TILE + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

template <int TILE, int PAD>
__global__ void transpose16_padded(float* out, const float* in, int n) {
  __shared__ float tile[TILE][TILE + PAD];
  tile[threadIdx.y][threadIdx.x] = in[(blockIdx.y * TILE + threadIdx.y) * n + blockIdx.x * TILE + threadIdx.x];
  __syncthreads();
  out[(blockIdx.x * TILE + threadIdx.y) * n + blockIdx.y * TILE + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

__global__ void transpose_bytes(unsigned char* out, const unsigned char* in, int n) {
  __shared__ unsigned char tile[32][32];
  tile[threadIdx.y][threadIdx.x] = in[(blockIdx.y * 32 + threadIdx.y) * n + blockIdx.x * 32 + threadIdx.x];
  __syncthreads();
  out[(blockIdx.x * 32 + threadIdx.y) * n + blockIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

__global__ void transpose_halves(half* out, const half* in, int n) {
  __shared__ half tile[32][32];
  tile[threadIdx.y][threadIdx.x] = in[(blockIdx.y * 32 + threadIdx.y) * n + blockIdx.x * 32 + threadIdx.x];
  __syncthreads();
  out[(blockIdx.x * 32 + threadIdx.y) * n + blockIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

__global__ void transpose_doubles(double* out, const double* in, int n) {
  __shared__ double tile[32][32];
  tile[threadIdx.y][threadIdx.x] = in[(blockIdx.y * 32 + threadIdx.y) * n + blockIdx.x * 32 + threadIdx.x];
  __syncthreads();
  out[(blockIdx.x * 32 + threadIdx.y) * n + blockIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

__global__ void group_ranks(float* out, const float* in) {
  __shared__ float cells[16][16];
  cg::thread_block block = cg::this_thread_block();
  auto row = cg::tiled_partition<16>(block);
  cells[row.meta_group_rank()][row.thread_rank()] = in[blockIdx.x * 256 + block.thread_rank()];
  block.sync();
  out[blockIdx.x * 256 + block.thread_rank()] = cells[row.thread_rank()][row.meta_group_rank()];
}

__global__ void tree_scan(unsigned* out, const unsigned* in, int count) {
  __shared__ unsigned tree[512];
  auto at = [&](int i) -> unsigned& { return tree[i]; };
  int t = threadIdx.x, gap = 1;
  at(t) = in[blockIdx.x * count + t];
  at(t + count / 2) = in[blockIdx.x * count + t + count / 2];
  for (int pairs = count / 2; pairs > 0; pairs /= 2, gap *= 2) {
    __syncthreads();
    if (t < pairs) at(gap * (2 * t + 2) - 1) += at(gap * (2 * t + 1) - 1);
  }
  if (t == 0) at(count - 1) = 0;
  for (int pairs = 1; pairs < count; pairs *= 2) {
    gap /= 2;
    __syncthreads();
    if (t < pairs) {
      unsigned &left = at(gap * (2 * t + 1) - 1), &right = at(gap * (2 * t + 2) - 1);
      unsigned l = left, r = right;
      left = r;
      right = l + r;
    }
  }
  __syncthreads();
  out[blockIdx.x * count + t] = at(t);
  out[blockIdx.x * count + t + count / 2] = at(t + count / 2);
}

__global__ void bitonic(int* out, const int* in, unsigned count) {
  __shared__ int keys[512];
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) keys[i] = in[blockIdx.x * count + i];
  for (unsigned run = 2; run <= count; run *= 2)
    for (unsigned gap = run / 2; gap > 0; gap /= 2) {
      __syncthreads();
      unsigned low = 2 * threadIdx.x - (threadIdx.x & (gap - 1));
      int a = keys[low], b = keys[low + gap];
      bool up = (low & run) == 0;
      keys[low] = up ? min(a, b) : max(a, b);
      keys[low + gap] = up ? max(a, b) : min(a, b);
    }
  __syncthreads();
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) out[blockIdx.x * count + i] = keys[i];
}

__global__ void row_sums(float* out, const float* in) {
  __shared__ __align__(16) float rows[128][32];
  for (int k = 0; k < 8; ++k) {
    const int i = k * 512 + threadIdx.x * 4;
    *reinterpret_cast<float4*>(&rows[i / 32][i % 32]) = *reinterpret_cast<const float4*>(&in[blockIdx.x * 4096 + i]);
  }
  __syncthreads();
  float sum = 0;
#pragma unroll
  for (int k = 0; k < 32; ++k) sum += rows[threadIdx.x][k];
  out[blockIdx.x * 128 + threadIdx.x] = sum;
}

__global__ void stencil(float* out, const float* in, int n) {
  __shared__ float tile[18][18];
  for (int i = threadIdx.y * 16 + threadIdx.x; i < 18 * 18; i += 256)
    tile[i / 18][i % 18] = in[(blockIdx.y * 16 + i / 18) * (n + 2) + blockIdx.x * 16 + i % 18];
  __syncthreads();
  int x = threadIdx.x + 1, y = threadIdx.y + 1;
  out[(blockIdx.y * 16 + threadIdx.y) * n + blockIdx.x * 16 + threadIdx.x] =
      tile[y - 1][x] + tile[y + 1][x] + tile[y][x - 1] + tile[y][x + 1] - 4 * tile[y][x];
}

__global__ void __launch_bounds__(256) gemm_blocked(float* c, const float* a, const float* b, int n) {
  __shared__ __align__(16) float as[8][128];
  __shared__ __align__(16) float bs[8][128];
  const unsigned t = threadIdx.x, row = t / 16 * 8, col = t % 16 * 8;
  float sum[8][8] = {};
  for (int base = 0; base < n; base += 8) {
    float4 v = *reinterpret_cast<const float4*>(&a[(blockIdx.y * 128 + t / 2) * n + base + t % 2 * 4]);
    as[t % 2 * 4 + 0][t / 2] = v.x;
    as[t % 2 * 4 + 1][t / 2] = v.y;
    as[t % 2 * 4 + 2][t / 2] = v.z;
    as[t % 2 * 4 + 3][t / 2] = v.w;
    *reinterpret_cast<float4*>(&bs[t / 32][t % 32 * 4]) =
        *reinterpret_cast<const float4*>(&b[(base + t / 32) * n + blockIdx.x * 128 + t % 32 * 4]);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 8; ++k)
#pragma unroll
      for (int i = 0; i < 8; ++i)
#pragma unroll
        for (int j = 0; j < 8; ++j) sum[i][j] += as[k][row + i] * bs[k][col + j];
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < 8; ++i)
#pragma unroll
    for (int j = 0; j < 8; ++j) c[(blockIdx.y * 128 + row + i) * n + blockIdx.x * 128 + col + j] = sum[i][j];
}

int main() {
  float *in = random_input<float>(kBytes / sizeof(float)), *out;
  cudaMalloc(&out, kBytes);
  cudaMemset(out, 0, kBytes);
  constexpr int n = kSide;
  const dim3 grid32(n / 32, n / 32), block32(32, 32), grid16(n / 16, n / 16), block16(16, 16);
  transpose32<<<grid32, block32>>>(out, in, n);
  print_hash("transpose32", out, kBytes);
  transpose16<16><<<grid16, block16>>>(out, in, n);
  print_hash("transpose16", out, kBytes);
  transpose16_padded<16, 1><<<grid16, block16>>>(out, in, n);
  print_hash("transpose16_padded", out, kBytes);
  transpose_bytes<<<grid32, block32>>>((unsigned char*)out, (unsigned char*)in, n);
  print_hash("transpose_bytes", out, kBytes);
  transpose_halves<<<grid32, block32>>>((half*)out, (half*)in, n);
  print_hash("transpose_halves", out, kBytes);
  transpose_doubles<<<grid32, block32>>>((double*)out, (double*)in, n);
  print_hash("transpose_doubles", out, kBytes);
  group_ranks<<<n * n / 256, 256>>>(out, in);
  print_hash("group_ranks", out, kBytes);
  tree_scan<<<n * n / 512, 256>>>((unsigned*)out, (unsigned*)in, 512);
  print_hash("tree_scan", out, kBytes);
  bitonic<<<n * n / 512, 256>>>((int*)out, (int*)in, 512);
  print_hash("bitonic", out, kBytes);
  row_sums<<<n * n / 4096, 128>>>(out, in);
  print_hash("row_sums", out, kBytes);
  stencil<<<grid16, block16>>>(out, in, n);
  print_hash("stencil", out, kBytes);
  gemm_blocked<<<dim3(16, 16), 256>>>(out, in, in + 2048 * 2048, 2048);
  print_hash("gemm_blocked", out, kBytes);
  return cudaDeviceSynchronize();
}
