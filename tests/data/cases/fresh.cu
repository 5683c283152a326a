// Kernels that were predicted before they were measured, in styles that the model was not built on.
#include <cooperative_groups.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

#include "buffers.h"

namespace cg = cooperative_groups;

__global__ void fir_filter(const float* in, float* out) {
  __shared__ float samples[4 * 128 + 16], taps[12];
  for (int i = threadIdx.x; i < 528; i += 128) samples[i] = in[blockIdx.x * 512 + i];
  if (threadIdx.x < 12) taps[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  for (int j = 0; j < 4; ++j) {
    float sum = 0;
    for (int k = 0; k < 12; ++k) sum += taps[k] * samples[4 * threadIdx.x + j + k];
    out[(blockIdx.x * 128 + threadIdx.x) * 4 + j] = sum;
  }
}

__global__ void butterflies(float2* data) {
  __shared__ float2 points[256];
  const unsigned t = threadIdx.x;
  points[__brev(t) >> 24] = data[t];
  points[__brev(t + 128) >> 24] = data[t + 128];
  for (unsigned half = 1; half < 256; half *= 2) {
    __syncthreads();
    const unsigned i = (t / half) * 2 * half + t % half;
    const float2 a = points[i], b = points[i + half];
    points[i] = make_float2(a.x + b.x, a.y + b.y);
    points[i + half] = make_float2(a.x - b.y, a.y - b.x);
  }
  __syncthreads();
  data[t] = points[t];
}

__global__ void rgb_to_grey(const unsigned char* in, unsigned char* out) {
  __shared__ unsigned char pixels[3 * 256];
  for (int i = threadIdx.x; i < 768; i += 256) pixels[i] = in[blockIdx.x * 768 + i];
  __syncthreads();
  const unsigned char* p = pixels + 3 * threadIdx.x;
  out[blockIdx.x * 256 + threadIdx.x] = (77 * p[0] + 150 * p[1] + 29 * p[2]) >> 8;
}

__global__ void row_softmax(float* data) {
  __shared__ float scores[32][36];
  for (int row = 0; row < 32; ++row) scores[row][threadIdx.x] = data[row * 32 + threadIdx.x];
  __syncthreads();
  float top = -1e30f, sum = 0;
  for (int k = 0; k < 32; ++k) top = fmaxf(top, scores[threadIdx.x][k]);
  for (int k = 0; k < 32; ++k) sum += __expf(scores[threadIdx.x][k] - top);
  data[threadIdx.x] = sum;
}

__global__ void nearest_centre(const float3* centres, const float3* points, int* nearest, int count) {
  __shared__ float3 cached[64];
  if (threadIdx.x < 64) cached[threadIdx.x] = centres[threadIdx.x];
  __syncthreads();
  const float3 p = points[threadIdx.x];
  float best = 1e30f;
  int which = 0;
  for (int i = 0; i < count; ++i) {
    const float dx = cached[i].x - p.x, dy = cached[i].y - p.y, dz = cached[i].z - p.z;
    const float distance = dx * dx + dy * dy + dz * dz;
    if (distance < best) best = distance, which = i;
  }
  nearest[threadIdx.x] = which;
}

__global__ void wavefront_alignment(int* data) {
  __shared__ int score[33][33];
  const int t = threadIdx.x;
  score[0][t + 1] = data[t];
  score[t + 1][0] = data[32 + t];
  if (t == 0) score[0][0] = 0;
  __syncthreads();
  for (int diagonal = 0; diagonal < 32; ++diagonal) {
    if (t <= diagonal) {
      const int row = diagonal - t + 1, column = t + 1;
      score[row][column] = max(score[row - 1][column - 1] + 1, max(score[row - 1][column], score[row][column - 1]));
    }
    __syncthreads();
  }
  data[t] = score[32 - t][t + 1];
}

__global__ void cyclic_reduction(double* data) {
  __shared__ double a[256], b[256];
  const int t = threadIdx.x;
  for (int i = t; i < 256; i += 128) a[i] = data[i], b[i] = data[256 + i];
  for (int stride = 1; stride < 128; stride *= 2) {
    __syncthreads();
    const int i = 2 * stride * (t + 1) - 1;
    if (i < 256) b[i] -= a[i] * b[i - stride];
  }
  __syncthreads();
  data[t] = b[t];
}

__global__ void half_pairs(const half2* in, float* out) {
  __shared__ half2 rows[64][10];
  for (int i = threadIdx.x; i < 64 * 8; i += 64) rows[i / 8][i % 8] = in[i];
  __syncthreads();
  half2 sum = __float2half2_rn(0);
  for (int k = 0; k < 8; ++k) sum = __hfma2(rows[threadIdx.x][k], rows[0][k], sum);
  out[threadIdx.x] = __low2float(sum) + __high2float(sum);
}

__global__ void brain_floats(const __nv_bfloat16* in, float* out) {
  __shared__ __nv_bfloat16 rows[64][24];
  for (int i = threadIdx.x; i < 64 * 24; i += 64) rows[i / 24][i % 24] = in[i];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 16; ++k) sum = sum * 0.5f + __bfloat162float(rows[threadIdx.x][k]);
  out[threadIdx.x] = sum;
}

__global__ void double_buffer(const float4* in, float* out, int steps) {
  __shared__ float4 stage[2][128];
  float sum = 0;
  stage[0][threadIdx.x] = in[threadIdx.x];
  for (int step = 0; step < steps; ++step) {
    __syncthreads();
    stage[(step + 1) & 1][threadIdx.x] = in[(step + 1) * 128 + threadIdx.x];
    const float4 v = stage[step & 1][threadIdx.x % 8 * 16 + threadIdx.x / 8];
    sum += v.x * v.y + v.z * v.w;
  }
  out[threadIdx.x] = sum;
}

__global__ void volume_stencil(const float* in, float* out) {
  __shared__ float cube[6][6][10];
  const int x = threadIdx.x, y = threadIdx.y, z = threadIdx.z, t = (z * 4 + y) * 8 + x;
  for (int i = t; i < 360; i += 128) (&cube[0][0][0])[i] = in[i];
  __syncthreads();
  out[t] = cube[z][y + 1][x + 1] + cube[z + 2][y + 1][x + 1] + cube[z + 1][y][x + 1] + cube[z + 1][y + 2][x + 1] +
           cube[z + 1][y + 1][x] + cube[z + 1][y + 1][x + 2];
}

__global__ void warp_sums(float* data) {
  __shared__ float sums[32];
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  float value = data[threadIdx.x];
  for (int distance = 16; distance > 0; distance /= 2) value += warp.shfl_down(value, distance);
  if (warp.thread_rank() == 0) sums[warp.meta_group_rank()] = value;
  cg::this_thread_block().sync();
  float total = 0;
  for (int i = 0; i < 7; ++i) total += sums[i];
  data[threadIdx.x] = total;
}

__global__ void fixed_bins(int* data) {
  __shared__ int counts[16], highest[128];
  if (threadIdx.x < 16) counts[threadIdx.x] = 0;
  highest[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&counts[threadIdx.x % 5], 1);
  atomicMax(&highest[threadIdx.x % 8 * 16], data[threadIdx.x]);
  __syncthreads();
  data[threadIdx.x] = counts[threadIdx.x % 16] + highest[threadIdx.x];
}

struct Key { int key; float weight; };
__global__ void odd_even_pass(Key* data) {
  __shared__ Key keys[130];
  keys[threadIdx.x] = data[threadIdx.x];
  keys[threadIdx.x + 64] = data[threadIdx.x + 64];
  __syncthreads();
  const Key a = keys[2 * threadIdx.x], b = keys[2 * threadIdx.x + 1];
  data[threadIdx.x] = {min(a.key, b.key), a.weight + b.weight};
}

__global__ void carved_memory(float* data, int count) {
  extern __shared__ float memory[];
  float* values = memory;
  int* indices = reinterpret_cast<int*>(memory + count);
  for (int i = threadIdx.x; i < count; i += blockDim.x) values[i] = data[i], indices[i] = i;
  __syncthreads();
  data[threadIdx.x] = values[2 * threadIdx.x] + values[2 * threadIdx.x + 1] + indices[2 * threadIdx.x] * indices[2 * threadIdx.x + 1];
}

__global__ void ptx_vectors(const uint2* in, uint2* out) {
  __shared__ __align__(16) uint2 cells[512];
  unsigned lane, address;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  asm("{ .reg .u64 wide; cvta.to.shared.u64 wide, %1; cvt.u32.u64 %0, wide; }" : "=r"(address) : "l"(cells));
  const uint2 v = in[threadIdx.x];
  asm volatile("{ .reg .pred p; .reg .u32 at; setp.lt.u32 p, %1, 24; mad.lo.u32 at, %1, 48, %0; @p st.shared.v2.u32 [at+8], {%2, %3}; }"
               :: "r"(address), "r"(lane), "r"(v.x), "r"(v.y) : "memory");
  __syncthreads();
  uint2 w;
  asm volatile("ld.shared.v2.u32 {%0, %1}, [%2];" : "=r"(w.x), "=r"(w.y) : "r"(address + lane / 2 * 64) : "memory");
  out[threadIdx.x] = w;
}

__global__ void stored_matrices(uint4* data) {
  __shared__ __align__(16) half tile[32][48];
  const uint4 v = data[threadIdx.x];
  const unsigned row = __cvta_generic_to_shared(&tile[threadIdx.x][0]);
  asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" :: "r"(row), "r"(v.x), "r"(v.y), "r"(v.z), "r"(v.w) : "memory");
  __syncthreads();
  uint4 w = v;
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];" : "=r"(w.x), "=r"(w.y) : "r"(row) : "memory");
  data[threadIdx.x] = w;
}

__global__ void tall_wmma(const half* in, float* out) {
  using namespace nvcuda::wmma;
  __shared__ __align__(32) half a[16][32];
  __shared__ __align__(32) half b[8][48];
  __shared__ __align__(32) float c[8][40];
  for (int i = threadIdx.x; i < 512; i += 32) a[i / 32][i % 32] = in[i];
  for (int i = threadIdx.x; i < 384; i += 32) b[i / 48][i % 48] = in[i];
  __syncthreads();
  fragment<matrix_a, 32, 8, 16, half, col_major> fa;
  fragment<matrix_b, 32, 8, 16, half, col_major> fb;
  fragment<accumulator, 32, 8, 16, float> fc;
  fill_fragment(fc, 0.0f);
  load_matrix_sync(fa, &a[0][0], 32);
  load_matrix_sync(fb, &b[0][0], 48);
  mma_sync(fc, fa, fb, fc);
  store_matrix_sync(&c[0][0], fc, 40, mem_col_major);
  __syncthreads();
  out[threadIdx.x] = c[threadIdx.x % 8][threadIdx.x / 8];
}

__global__ void byte_wmma(const int* in, int* out) {
  using namespace nvcuda::wmma;
  __shared__ __align__(32) signed char a[16][64];
  __shared__ __align__(32) signed char b[16][32];
  for (int i = threadIdx.x; i < 256; i += 32) reinterpret_cast<int*>(a)[i] = in[i];
  for (int i = threadIdx.x; i < 128; i += 32) reinterpret_cast<int*>(b)[i] = in[i];
  __syncthreads();
  fragment<matrix_a, 16, 16, 16, signed char, row_major> fa;
  fragment<matrix_b, 16, 16, 16, signed char, row_major> fb;
  fragment<accumulator, 16, 16, 16, int> fc;
  fill_fragment(fc, 0);
  load_matrix_sync(fa, &a[0][0], 64);
  load_matrix_sync(fb, &b[0][0], 32);
  mma_sync(fc, fa, fb, fc);
  store_matrix_sync(out, fc, 16, mem_row_major);
}

__global__ void halo_branches(const float* in, float* out, int n) {
  __shared__ float line[96 + 8];
  const int i = blockIdx.x * 96 + threadIdx.x;
  line[threadIdx.x + 4] = i < n ? in[i] : 0;
  if (threadIdx.x < 4) line[threadIdx.x] = i >= 4 ? in[i - 4] : 0;
  else if (threadIdx.x >= 92) line[threadIdx.x + 8] = i + 4 < n ? in[i + 4] : 0;
  __syncthreads();
  if (i < n) out[i] = line[threadIdx.x] + line[threadIdx.x + 8];
}

__global__ void lower_triangle(float* data) {
  __shared__ float matrix[24][24];
  const int x = threadIdx.x, y = threadIdx.y;
  matrix[y][x] = data[y * 24 + x];
  for (int k = 0; k < 23; ++k) {
    __syncthreads();
    if (x > k && y >= x) matrix[y][x] -= matrix[y][k] * matrix[x][k];
  }
  __syncthreads();
  data[y * 24 + x] = matrix[x][y];
}

__global__ void never_written(float* data) {
  __shared__ float cells[1024];
  data[threadIdx.x] = cells[threadIdx.x * 32];
}

__global__ void asynchronous_copy(const float* in, float* out) {
  __shared__ __align__(16) float cells[1024];
  const unsigned to = __cvta_generic_to_shared(cells + threadIdx.x * 4);
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" :: "r"(to), "l"(in + threadIdx.x) : "memory");
  asm volatile("cp.async.wait_all;" ::: "memory");
  __syncthreads();
  out[threadIdx.x] = cells[threadIdx.x];
}

int main() {
  char* a = device_buffer<char>(1 << 20);
  char* b = device_buffer<char>(1 << 20);
  fir_filter<<<3, 128>>>((float*)a, (float*)b);
  butterflies<<<1, 128>>>((float2*)a);
  rgb_to_grey<<<5, 256>>>((unsigned char*)a, (unsigned char*)b);
  row_softmax<<<1, 32>>>((float*)a);
  nearest_centre<<<1, 96>>>((float3*)a, (float3*)a, (int*)b, 50);
  wavefront_alignment<<<1, 32>>>((int*)a);
  cyclic_reduction<<<1, 128>>>((double*)a);
  half_pairs<<<1, 64>>>((half2*)a, (float*)b);
  brain_floats<<<1, 64>>>((__nv_bfloat16*)a, (float*)b);
  double_buffer<<<2, 128>>>((float4*)a, (float*)b, 37);
  volume_stencil<<<1, dim3(8, 4, 4)>>>((float*)a, (float*)b);
  warp_sums<<<1, 224>>>((float*)a);
  fixed_bins<<<1, 128>>>((int*)a);
  odd_even_pass<<<1, 64>>>((Key*)a);
  carved_memory<<<1, 64, 2048>>>((float*)a, 130);
  ptx_vectors<<<1, 64>>>((uint2*)a, (uint2*)b);
  stored_matrices<<<1, 32>>>((uint4*)a);
  tall_wmma<<<1, 32>>>((half*)a, (float*)b);
  byte_wmma<<<1, 32>>>((int*)a, (int*)b);
  halo_branches<<<11, 96>>>((float*)a, (float*)b, 1000);
  lower_triangle<<<1, dim3(24, 24)>>>((float*)a);
  never_written<<<1, 32>>>((float*)a);
  asynchronous_copy<<<1, 64>>>((float*)a, (float*)b);
  return cudaDeviceSynchronize();
}
