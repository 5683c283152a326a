// The wmma interface. Each load and store makes the accesses that nvcc 13.0 emits for sm_90, as read off its SASS.
// The values in a fragment are of no account, but what they were computed from is kept.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "keep.h"

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
struct tf32;
}

template <class T>
struct __stored {
  typedef T type;
};
template <>
struct __stored<precision::tf32> {
  typedef float type;
};

template <class Use, int M, int N, int K, class T, class Layout = void>
struct fragment {
  typedef typename __stored<T>::type element_type;
  typedef element_type storage_element_type;
  static constexpr int __rows = __is_same(Use, matrix_b) ? K : M;
  static constexpr int __columns = __is_same(Use, matrix_a) ? K : N;
  static constexpr int __size = __rows * __columns / 32;
  enum { num_elements = __is_same(T, __half) && !__is_same(Use, accumulator) ? 16 : __size };
  enum { num_storage_elements = num_elements };
  element_type x[num_elements];
};

template <int kBytes>
struct __chunk {
  typedef int type __attribute__((ext_vector_type(kBytes / 4)));
};
template <>
struct __chunk<1> {
  typedef char type;
};

template <bool kStores, int kBytes, class T>
__device__ __forceinline__ void __touch(const T* at) {
  typedef volatile typename __chunk<kBytes>::type Chunk;
  typename __chunk<kBytes>::type value = {};
  if (kStores) *(Chunk*)at = value;
  else value = *(Chunk*)at;
}

// A matrix lies in memory as kLines lines of kLength elements. Four lanes share a line, each with kRun elements of it.
template <bool kStores, int kLines, int kLength, int kRun, class T>
__device__ __forceinline__ void __along_lines(const T* matrix, unsigned pitch) {
  const unsigned lane = __nvvm_read_ptx_sreg_laneid();
#pragma unroll
  for (int line = 0; line < kLines; line += 8)
#pragma unroll
    for (int at = 0; at < kLength; at += 4 * kRun)
      __touch<kStores, kRun * sizeof(T)>(matrix + (line + lane / 4) * pitch + at + lane % 4 * kRun);
}

// Eight lanes share a line, and each lane takes one element from each of kRun lines.
template <bool kStores, int kLines, int kLength, int kRun, class T>
__device__ __forceinline__ void __across_lines(const T* matrix, unsigned pitch) {
  const unsigned lane = __nvvm_read_ptx_sreg_laneid();
#pragma unroll
  for (int line = 0; line < kLines / 4; ++line)
#pragma unroll
    for (int at = 0; at < kLength; at += 8)
      __touch<kStores, sizeof(T)>(matrix + (line / kRun * 4 * kRun + lane % 4 * kRun + line % kRun) * pitch + at + lane / 4);
}

// Eight lines of 16 bytes are one matrix of an ldmatrix.
template <int kLines, int kLength, bool kTransposes, class T>
__device__ __forceinline__ void __by_ldmatrix(const T* matrix, unsigned pitch) {
  constexpr int kAll = kLines / 8 * (kLength * sizeof(T) / 16), kMost = sizeof(T) == 1 ? 2 : 4;
  constexpr int kAtOnce = kAll < kMost ? kAll : kMost;
#pragma unroll
  for (int first = 0; first < kAll; first += kAtOnce) {
    const unsigned row = first * 8 + __nvvm_read_ptx_sreg_laneid() % (kAtOnce * 8);
    const T* start = matrix + row % kLines * pitch + row / kLines * (16 / sizeof(T));
    if (kTransposes) asm volatile("ldmatrix.sync.aligned.m8n8.x%1.trans.b16 {_}, [%0];" ::"l"(start), "n"(kAtOnce));
    else asm volatile("ldmatrix.sync.aligned.m8n8.x%1.b16 {_}, [%0];" ::"l"(start), "n"(kAtOnce));
  }
}

template <class Fragment>
__device__ __forceinline__ void __fill_with_data(Fragment& fragment) {
#pragma unroll
  for (int i = 0; i < Fragment::num_elements; ++i) {
    float value;
    asm volatile("" : "=f"(value));
    fragment.x[i] = value;
  }
}

template <bool kStores, int kLines, int kLength, bool kPairsAreAdjacent, class T>
__device__ __forceinline__ void __move_accumulator(const T* matrix, unsigned pitch) {
  if constexpr (kPairsAreAdjacent || sizeof(T) == 2) __along_lines<kStores, kLines, kLength, 2>(matrix, pitch);
  else __across_lines<kStores, kLines, kLength, 2>(matrix, pitch);
}

// The 8x32 shape is computed as the transpose of 32x8.
template <bool kStores, int M, int N, class T>
__device__ __forceinline__ void __move_accumulator(const T* matrix, unsigned pitch, layout_t layout) {
  if (layout == mem_row_major) __move_accumulator<kStores, M, N, N != 32>(matrix, pitch);
  else __move_accumulator<kStores, N, M, N == 32>(matrix, pitch);
}

template <class Use, int M, int N, int K, class T, class Layout>
__device__ __forceinline__ void load_matrix_sync(fragment<Use, M, N, K, T, Layout>& to, const typename __stored<T>::type* matrix, unsigned pitch) {
  typedef fragment<Use, M, N, K, T, Layout> Fragment;
  constexpr bool kByRows = __is_same(Layout, row_major), kAlongK = kByRows == __is_same(Use, matrix_a);
  constexpr int kLines = kByRows ? Fragment::__rows : Fragment::__columns;
  constexpr int kLength = kByRows ? Fragment::__columns : Fragment::__rows;
  constexpr int kRun = sizeof(*matrix) < 4 ? 4 / sizeof(*matrix) : 1;
  if constexpr (__is_same(T, __half) || (sizeof(*matrix) == 1 && kAlongK)) __by_ldmatrix<kLines, kLength, !kAlongK>(matrix, pitch);
  else if constexpr (kAlongK || sizeof(*matrix) == 2) __along_lines<false, kLines, kLength, kRun>(matrix, pitch);
  else __across_lines<false, kLines, kLength, kRun>(matrix, pitch);
  __fill_with_data(to);
}

template <int M, int N, int K, class T>
__device__ __forceinline__ void load_matrix_sync(fragment<accumulator, M, N, K, T>& to, const T* matrix, unsigned pitch, layout_t layout) {
  __move_accumulator<false, M, N>(matrix, pitch, layout);
  __fill_with_data(to);
}

template <int M, int N, int K, class T>
__device__ __forceinline__ void store_matrix_sync(T* matrix, const fragment<accumulator, M, N, K, T>& from, unsigned pitch, layout_t layout) {
  __lds_keep(from);
  __move_accumulator<true, M, N>(matrix, pitch, layout);
}

template <class Fragment>
__device__ __forceinline__ void fill_fragment(Fragment& fragment, const typename Fragment::element_type& value) {
#pragma unroll
  for (int i = 0; i < Fragment::num_elements; ++i) fragment.x[i] = value;
}

template <class D, class A, class B, class C>
__device__ __forceinline__ void mma_sync(D& d, const A& a, const B& b, const C& c, bool saturates = false) {
  __lds_keep(a), __lds_keep(b), __lds_keep(c), __lds_keep(saturates);
  __fill_with_data(d);
}

__device__ __forceinline__ float __float_to_tf32(float value) { return value; }

}  // namespace wmma
}  // namespace nvcuda
