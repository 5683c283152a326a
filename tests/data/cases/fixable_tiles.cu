// Tensor-core kernels, and kernels with dynamic shared memory, for `lds-lint --fix --unsafe-fixes`.
#include <cuda_fp16.h>
#include <mma.h>

#include "checked_run.h"

using namespace nvcuda;

// Each GEMM has four warps, and gives each a quarter of a tile of 64 x 64. B is stored by columns.
using FragmentA = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using FragmentB = wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major>;
using FragmentC = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

__device__ __forceinline__ uint4 chunk_of(const half* matrix, int row, int column, int n) {
  return *reinterpret_cast<const uint4*>(matrix + row * n + column);
}

__device__ __forceinline__ void store_quarter(float* c, const FragmentC (&sum)[2][2], int top, int left, int n) {
  for (int i = 0; i < 2; ++i)
    for (int j = 0; j < 2; ++j)
      wmma::store_matrix_sync(c + (blockIdx.y * 64 + top + 16 * i) * n + blockIdx.x * 64 + left + 16 * j, sum[i][j], n, wmma::mem_row_major);
}

#define SKEW 0

__global__ void wmma_skewed(float* c, const half* a, const half* b, int n) {
  __shared__ __align__(32) half rows[64][64 + SKEW], columns[64][64 + SKEW];
  const int top = threadIdx.x / 64 * 32, left = threadIdx.x / 32 % 2 * 32;
  FragmentC sum[2][2];
  for (int i = 0; i < 4; ++i) wmma::fill_fragment(sum[i / 2][i % 2], 0.0f);
  for (int base = 0; base < n; base += 64) {
    for (int i = 0; i < 64; i += 16) {
      const int row = i + threadIdx.x / 8, column = threadIdx.x % 8 * 8;
      *reinterpret_cast<uint4*>(&rows[row][column]) = chunk_of(a, blockIdx.y * 64 + row, base + column, n);
      *reinterpret_cast<uint4*>(&columns[row][column]) = chunk_of(b, blockIdx.x * 64 + row, base + column, n);
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 64; k += 16) {
      FragmentA x[2];
      FragmentB y[2];
      for (int i = 0; i < 2; ++i) {
        wmma::load_matrix_sync(x[i], &rows[top + 16 * i][k], 64 + SKEW);
        wmma::load_matrix_sync(y[i], &columns[left + 16 * i][k], 64 + SKEW);
      }
      for (int i = 0; i < 4; ++i) wmma::mma_sync(sum[i / 2][i % 2], x[i / 2], y[i % 2], sum[i / 2][i % 2]);
    }
    __syncthreads();
  }
  store_quarter(c, sum, top, left, n);
}

template <int BK>
__global__ void wmma_dense(float* c, const half* a, const half* b, int n) {
  __shared__ __align__(32) half rows[64][BK];
  __shared__ __align__(32) half columns[64][BK];
  const int top = threadIdx.x / 64 * 32, left = threadIdx.x / 32 % 2 * 32;
  FragmentC sum[2][2];
  for (int i = 0; i < 4; ++i) wmma::fill_fragment(sum[i / 2][i % 2], 0.0f);
  for (int base = 0; base < n; base += BK) {
    for (int i = 0; i < 64 * BK / 8; i += 128) {
      const int row = (i + threadIdx.x) / (BK / 8), column = threadIdx.x % (BK / 8) * 8;
      *reinterpret_cast<uint4*>(&rows[row][column]) = chunk_of(a, blockIdx.y * 64 + row, base + column, n);
      *reinterpret_cast<uint4*>(&columns[row][column]) = chunk_of(b, blockIdx.x * 64 + row, base + column, n);
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < BK; k += 16) {
      FragmentA x[2];
      FragmentB y[2];
      for (int i = 0; i < 2; ++i) {
        wmma::load_matrix_sync(x[i], &rows[top + 16 * i][k], BK);
        wmma::load_matrix_sync(y[i], &columns[left + 16 * i][k], BK);
      }
      for (int i = 0; i < 4; ++i) wmma::mma_sync(sum[i / 2][i % 2], x[i / 2], y[i % 2], sum[i / 2][i % 2]);
    }
    __syncthreads();
  }
  store_quarter(c, sum, top, left, n);
}

constexpr int kDepth = 64;

__global__ void wmma_carved(float* c, const half* a, const half* b, int n) {
  extern __shared__ __align__(128) unsigned char arena[];
  half* rows = reinterpret_cast<half*>(arena);
  half* columns = rows + 64 * kDepth;
  const int top = threadIdx.x / 64 * 32, left = threadIdx.x / 32 % 2 * 32;
  FragmentC sum[2][2];
  for (int i = 0; i < 4; ++i) wmma::fill_fragment(sum[i / 2][i % 2], 0.0f);
  for (int base = 0; base < n; base += kDepth) {
    for (int i = 0; i < 64; i += 16) {
      const int row = i + threadIdx.x / 8, column = threadIdx.x % 8 * 8;
      *reinterpret_cast<uint4*>(rows + row * kDepth + column) = chunk_of(a, blockIdx.y * 64 + row, base + column, n);
      *reinterpret_cast<uint4*>(columns + row * kDepth + column) = chunk_of(b, blockIdx.x * 64 + row, base + column, n);
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < kDepth; k += 16) {
      FragmentA x[2];
      FragmentB y[2];
      for (int i = 0; i < 2; ++i) {
        wmma::load_matrix_sync(x[i], rows + (top + 16 * i) * kDepth + k, kDepth);
        wmma::load_matrix_sync(y[i], columns + (left + 16 * i) * kDepth + k, kDepth);
      }
      for (int i = 0; i < 4; ++i) wmma::mma_sync(sum[i / 2][i % 2], x[i / 2], y[i % 2], sum[i / 2][i % 2]);
    }
    __syncthreads();
  }
  store_quarter(c, sum, top, left, n);
}

// The same product by ldmatrix and mma.
__device__ __forceinline__ uint4 load_matrices(const half* row) {
  uint4 v;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
               : "r"(static_cast<unsigned>(__cvta_generic_to_shared(row))));
  return v;
}

__device__ __forceinline__ void multiply(float4& sum, uint4 x, unsigned y0, unsigned y1) {
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sum.x), "+f"(sum.y), "+f"(sum.z), "+f"(sum.w)
      : "r"(x.x), "r"(x.y), "r"(x.z), "r"(x.w), "r"(y0), "r"(y1));
}

__device__ __forceinline__ void multiply_quarter(float4 (&sum)[8], const uint4 (&x)[2], const uint4 (&y)[2]) {
  for (int i = 0; i < 4; ++i) {
    multiply(sum[2 * i], x[i / 2], y[i % 2].x, y[i % 2].z);
    multiply(sum[2 * i + 1], x[i / 2], y[i % 2].y, y[i % 2].w);
  }
}

// The results stay in the order of the lanes.
__device__ __forceinline__ void store_sums(float* c, const float4 (&sum)[8]) {
  for (int i = 0; i < 8; ++i) reinterpret_cast<float4*>(c)[((blockIdx.y * gridDim.x + blockIdx.x) * 8 + i) * 128 + threadIdx.x] = sum[i];
}

__device__ __forceinline__ void copy_chunk(half* to, const half* from) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(static_cast<unsigned>(__cvta_generic_to_shared(to))), "l"(from));
}

__global__ void mma_static(float* c, const half* a, const half* b, int n) {
  __shared__ __align__(128) half rows[64][64];
  __shared__ __align__(128) half columns[64][64];
  const int lane = threadIdx.x % 32, top = threadIdx.x / 64 * 32, left = threadIdx.x / 32 % 2 * 32;
  float4 sum[8] = {};
  for (int base = 0; base < n; base += 64) {
    for (int i = 0; i < 64; i += 16) {
      const int row = i + threadIdx.x / 8, column = threadIdx.x % 8 * 8;
      *reinterpret_cast<uint4*>(&rows[row][column]) = chunk_of(a, blockIdx.y * 64 + row, base + column, n);
      *reinterpret_cast<uint4*>(&columns[row][column]) = chunk_of(b, blockIdx.x * 64 + row, base + column, n);
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 64; k += 16) {
      uint4 x[2], y[2];
      for (int i = 0; i < 2; ++i) {
        x[i] = load_matrices(&rows[top + 16 * i + lane % 16][k + lane / 16 * 8]);
        y[i] = load_matrices(&columns[left + 16 * i + lane % 16][k + lane / 16 * 8]);
      }
      multiply_quarter(sum, x, y);
    }
    __syncthreads();
  }
  store_sums(c, sum);
}

__global__ void mma_copied(float* c, const half* a, const half* b, int n) {
  extern __shared__ __align__(128) half pool[];
  half* rows = pool;
  half* columns = pool + 4096;
  const int lane = threadIdx.x % 32, top = threadIdx.x / 64 * 32, left = threadIdx.x / 32 % 2 * 32;
  float4 sum[8] = {};
  for (int base = 0; base < n; base += 64) {
    for (int i = 0; i < 64; i += 16) {
      const int row = i + threadIdx.x / 8, column = threadIdx.x % 8 * 8;
      copy_chunk(rows + row * 64 + column, a + (blockIdx.y * 64 + row) * n + base + column);
      copy_chunk(columns + row * 64 + column, b + (blockIdx.x * 64 + row) * n + base + column);
    }
    asm volatile("cp.async.wait_all;" ::: "memory");
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 64; k += 16) {
      uint4 x[2], y[2];
      for (int i = 0; i < 2; ++i) {
        x[i] = load_matrices(rows + (top + 16 * i + lane % 16) * 64 + k + lane / 16 * 8);
        y[i] = load_matrices(columns + (left + 16 * i + lane % 16) * 64 + k + lane / 16 * 8);
      }
      multiply_quarter(sum, x, y);
    }
    __syncthreads();
  }
  store_sums(c, sum);
}

template <int PERIOD>
__global__ void mma_half_swizzled(float* c, const half* a, const half* b, int n) {
  __shared__ __align__(128) half rows[4096], columns[4096];
  const auto place = [](int row, int chunk) { return row * 64 + 8 * (chunk ^ row % PERIOD); };
  const int lane = threadIdx.x % 32, top = threadIdx.x / 64 * 32, left = threadIdx.x / 32 % 2 * 32;
  float4 sum[8] = {};
  for (int base = 0; base < n; base += 64) {
    for (int i = 0; i < 64; i += 16) {
      const int row = i + threadIdx.x / 8, chunk = threadIdx.x % 8;
      copy_chunk(rows + place(row, chunk), a + (blockIdx.y * 64 + row) * n + base + 8 * chunk);
      copy_chunk(columns + place(row, chunk), b + (blockIdx.x * 64 + row) * n + base + 8 * chunk);
    }
    asm volatile("cp.async.wait_all;" ::: "memory");
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 8; k += 2) {
      uint4 x[2], y[2];
      for (int i = 0; i < 2; ++i) {
        x[i] = load_matrices(rows + place(top + 16 * i + lane % 16, k + lane / 16));
        y[i] = load_matrices(columns + place(left + 16 * i + lane % 16, k + lane / 16));
      }
      multiply_quarter(sum, x, y);
    }
    __syncthreads();
  }
  store_sums(c, sum);
}

constexpr int kTile = 32;

__global__ void transpose_dynamic(float* out, const float* in, int n) {
  extern __shared__ float staged[];
  for (int y = threadIdx.y; y < kTile; y += 8) staged[y * kTile + threadIdx.x] = in[(blockIdx.y * kTile + y) * n + blockIdx.x * kTile + threadIdx.x];
  __syncthreads();
  for (int y = threadIdx.y; y < kTile; y += 8) out[(blockIdx.x * kTile + y) * n + blockIdx.y * kTile + threadIdx.x] = staged[threadIdx.x * kTile + y];
}

__global__ void transpose_by_pitch(float* out, const float* in, int n, int pitch) {
  extern __shared__ float lines[];
  for (int y = threadIdx.y; y < 32; y += 8) lines[y * pitch + threadIdx.x] = in[(blockIdx.y * 32 + y) * n + blockIdx.x * 32 + threadIdx.x];
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8) out[(blockIdx.x * 32 + y) * n + blockIdx.y * 32 + threadIdx.x] = lines[threadIdx.x * pitch + y];
}

struct Planes {
  float real[32][32];
  float imaginary[32][32];
};

__global__ void transpose_complex(float2* out, const float2* in, int n) {
  extern __shared__ __align__(16) char storage[];
  Planes& planes = *reinterpret_cast<Planes*>(storage);
  for (int y = threadIdx.y; y < 32; y += 8) {
    const float2 value = in[(blockIdx.y * 32 + y) * n + blockIdx.x * 32 + threadIdx.x];
    planes.real[y][threadIdx.x] = value.x;
    planes.imaginary[y][threadIdx.x] = value.y;
  }
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8)
    out[(blockIdx.x * 32 + y) * n + blockIdx.y * 32 + threadIdx.x] = {planes.real[threadIdx.x][y], planes.imaginary[threadIdx.x][y]};
}

__global__ void sum_interleaved(float* out, const float* in) {
  extern __shared__ float partial[];
  partial[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    const unsigned i = 2 * step * threadIdx.x;
    if (i < blockDim.x) partial[i] += partial[i + step];
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = partial[0];
}

// Each thread sums 16 neighbours.
__global__ void sum_runs(float* out, const float* in, int length) {
  extern __shared__ float runs[];
  for (int i = threadIdx.x; i < 128 * length; i += 128) runs[i] = in[blockIdx.x * 128 * length + i];
  __syncthreads();
  float sum = 0;
#pragma unroll 1
  for (int i = 0; i < length; ++i) sum += runs[threadIdx.x * length + i];
  out[blockIdx.x * 128 + threadIdx.x] = sum;
}

int main() {
  constexpr int n = 4096;
  constexpr size_t bytes = sizeof(float2) * n * n;
  const half *a = random_input<half>(2 * n * n), *b = a + n * n;
  const float* in = random_input<float>(2 * n * n);
  float* out;
  cudaMalloc(&out, bytes);
  cudaMemset(out, 0, bytes);

  const dim3 products(n / 64, n / 64), tiles(n / 32, n / 32), block(32, 8);
  wmma_skewed<<<products, 128>>>(out, a, b, n);
  print_hash("wmma_skewed", out, bytes);
  wmma_dense<32><<<products, 128>>>(out, a, b, n);
  print_hash("wmma_dense", out, bytes);
  wmma_carved<<<products, 128, 2 * 64 * kDepth * sizeof(half)>>>(out, a, b, n);
  print_hash("wmma_carved", out, bytes);
  mma_static<<<products, 128>>>(out, a, b, n);
  print_hash("mma_static", out, bytes);
  mma_copied<<<products, 128, 16384>>>(out, a, b, n);
  print_hash("mma_copied", out, bytes);
  mma_half_swizzled<2><<<products, 128>>>(out, a, b, n);
  print_hash("mma_half_swizzled", out, bytes);
  transpose_dynamic<<<tiles, block, kTile * kTile * sizeof(float)>>>(out, in, n);
  print_hash("transpose_dynamic", out, bytes);
  transpose_by_pitch<<<tiles, block, 32 * 32 * sizeof(float)>>>(out, in, n, 32);
  print_hash("transpose_by_pitch", out, bytes);
  transpose_complex<<<tiles, block, sizeof(Planes)>>>(reinterpret_cast<float2*>(out), reinterpret_cast<const float2*>(in), n);
  print_hash("transpose_complex", out, bytes);
  sum_interleaved<<<n * n / 256, 256, 256 * sizeof(float)>>>(out, in);
  print_hash("sum_interleaved", out, bytes);
  sum_runs<<<n * n / 2048, 128, 2048 * sizeof(float)>>>(out, in, 16);
  print_hash("sum_runs", out, bytes);
  return cudaDeviceSynchronize();
}
