// float4 and its kin, with the alignments that decide how wide an access may be.
#pragma once

// HIP's vectors are classes with constructors, and CUDA's are aggregates.
#ifdef __LDS_HIP_SOURCE
#define __LDS_VECTOR_MEMBERS(name, T, size, parameters, ...)           \
  typedef T __element;                                                 \
  enum { __size = size };                                              \
  name() = default;                                                    \
  __host__ __device__ constexpr name parameters : __VA_ARGS__ {}
#else
#define __LDS_VECTOR_MEMBERS(...)
#endif

#define __LDS_VECTORS(name, T)                                                                 \
  struct name##1 {                                                                             \
    T x;                                                                                       \
  };                                                                                           \
  struct __align__(2 * sizeof(T)) name##2 {                                                    \
    T x, y;                                                                                    \
    __LDS_VECTOR_MEMBERS(name##2, T, 2, (T a, T b = 0), x(a), y(b))                            \
  };                                                                                           \
  struct name##3 {                                                                             \
    T x, y, z;                                                                                 \
    __LDS_VECTOR_MEMBERS(name##3, T, 3, (T a, T b, T c), x(a), y(b), z(c))                     \
  };                                                                                           \
  struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 {                               \
    T x, y, z, w;                                                                              \
    __LDS_VECTOR_MEMBERS(name##4, T, 4, (T a, T b = 0, T c = 0, T d = 0), x(a), y(b), z(c), w(d)) \
  };                                                                                           \
  __LDS_BOTH name##1 make_##name##1(T x) { return {x}; }                                       \
  __LDS_BOTH name##2 make_##name##2(T x, T y) { return {x, y}; }                               \
  __LDS_BOTH name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                       \
  __LDS_BOTH name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

__LDS_VECTORS(char, signed char)
__LDS_VECTORS(uchar, unsigned char)
__LDS_VECTORS(short, short)
__LDS_VECTORS(ushort, unsigned short)
__LDS_VECTORS(int, int)
__LDS_VECTORS(uint, unsigned)
__LDS_VECTORS(long, long)
__LDS_VECTORS(ulong, unsigned long)
__LDS_VECTORS(longlong, long long)
__LDS_VECTORS(ulonglong, unsigned long long)
__LDS_VECTORS(float, float)
__LDS_VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;
  __host__ __device__ constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
      : x(width), y(height), z(depth) {}
  __host__ __device__ constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
  __host__ __device__ constexpr operator uint3() const { return {x, y, z}; }
};

#ifdef __LDS_HIP_SOURCE
template <class V>
__LDS_BOTH V __lds_splat(typename V::__element value) {
  V vector;
  for (int i = 0; i < V::__size; ++i) (&vector.x)[i] = value;
  return vector;
}

#define __LDS_VECTOR_OPERATOR(op)                                                             \
  template <class V, int N = V::__size>                                                       \
  __LDS_BOTH V operator op(V a, V b) {                                                        \
    for (int i = 0; i < N; ++i) (&a.x)[i] op##= (&b.x)[i];                                   \
    return a;                                                                                 \
  }                                                                                           \
  template <class V>                                                                          \
  __LDS_BOTH V operator op(V a, typename V::__element b) { return a op __lds_splat<V>(b); }   \
  template <class V>                                                                          \
  __LDS_BOTH V operator op(typename V::__element a, V b) { return __lds_splat<V>(a) op b; }   \
  template <class V, class Other, int = V::__size>                                            \
  __LDS_BOTH V& operator op##=(V& a, Other b) { return a = a op b; }
__LDS_VECTOR_OPERATOR(+)
__LDS_VECTOR_OPERATOR(-)
__LDS_VECTOR_OPERATOR(*)
__LDS_VECTOR_OPERATOR(/)
#endif
