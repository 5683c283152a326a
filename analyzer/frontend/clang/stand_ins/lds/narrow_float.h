// A 16-bit floating-point type and its pair, read once for half and once for bfloat16. The includer defines
// __LDS_ONE and __LDS_TWO (the types), __LDS_NATIVE (Clang's type), and __LDS_NAME(before, after) for the conversions.

#define __LDS_MEMBER __host__ __device__ __forceinline__

struct __align__(2) __LDS_ONE {
  __LDS_NATIVE __value;
  __LDS_ONE() = default;
  template <class T, __lds_if<__is_convertible(T, float)> = 0>
  __LDS_MEMBER constexpr __LDS_ONE(T value) : __value(float(value)) {}
  __LDS_MEMBER constexpr operator float() const { return __value; }
  __LDS_MEMBER operator float() const volatile { return __value; }
};

struct __align__(4) __LDS_TWO {
  __LDS_ONE x, y;
  __LDS_TWO() = default;
  __LDS_MEMBER constexpr __LDS_TWO(__LDS_ONE low, __LDS_ONE high) : x(low), y(high) {}
};

#define __LDS_NARROW_ARITHMETIC(op, name)                                                            \
  __LDS_BOTH __LDS_ONE __h##name(__LDS_ONE a, __LDS_ONE b) { return float(a) op float(b); }          \
  __LDS_BOTH __LDS_TWO operator op(__LDS_TWO a, __LDS_TWO b) { return {__h##name(a.x, b.x), __h##name(a.y, b.y)}; } \
  __LDS_BOTH __LDS_TWO __h##name##2(__LDS_TWO a, __LDS_TWO b) { return a op b; }                     \
  template <class T, __lds_if<__is_same(T, __LDS_ONE)> = 0>                                          \
  __LDS_BOTH __LDS_ONE operator op(T a, T b) { return __h##name(a, b); }                             \
  __LDS_BOTH __LDS_ONE& operator op##=(__LDS_ONE& a, __LDS_ONE b) { return a = __h##name(a, b); }    \
  __LDS_BOTH __LDS_TWO& operator op##=(__LDS_TWO& a, __LDS_TWO b) { return a = a op b; }
#define __LDS_NARROW_COMPARISON(op, name) \
  __LDS_BOTH bool __h##name(__LDS_ONE a, __LDS_ONE b) { return float(a) op float(b); }
#define __LDS_NARROW_FUNCTION(name)                                        \
  __LDS_DEVICE __LDS_ONE h##name(__LDS_ONE a) { return name##f(a); }       \
  __LDS_DEVICE __LDS_TWO h2##name(__LDS_TWO a) { return {h##name(a.x), h##name(a.y)}; }

__LDS_NARROW_ARITHMETIC(+, add) __LDS_NARROW_ARITHMETIC(-, sub)
__LDS_NARROW_ARITHMETIC(*, mul) __LDS_NARROW_ARITHMETIC(/, div)
__LDS_NARROW_COMPARISON(==, eq) __LDS_NARROW_COMPARISON(!=, ne) __LDS_NARROW_COMPARISON(<, lt)
__LDS_NARROW_COMPARISON(<=, le) __LDS_NARROW_COMPARISON(>, gt) __LDS_NARROW_COMPARISON(>=, ge)
__LDS_NARROW_FUNCTION(exp) __LDS_NARROW_FUNCTION(exp2) __LDS_NARROW_FUNCTION(log) __LDS_NARROW_FUNCTION(sqrt)
__LDS_NARROW_FUNCTION(rsqrt) __LDS_NARROW_FUNCTION(sin) __LDS_NARROW_FUNCTION(cos) __LDS_NARROW_FUNCTION(floor)

__LDS_BOTH __LDS_ONE __hneg(__LDS_ONE a) { return -float(a); }
__LDS_BOTH __LDS_ONE __habs(__LDS_ONE a) { return __builtin_fabsf(a); }
__LDS_BOTH __LDS_ONE __hmax(__LDS_ONE a, __LDS_ONE b) { return __builtin_fmaxf(a, b); }
__LDS_BOTH __LDS_ONE __hmin(__LDS_ONE a, __LDS_ONE b) { return __builtin_fminf(a, b); }
__LDS_BOTH __LDS_ONE __hfma(__LDS_ONE a, __LDS_ONE b, __LDS_ONE c) {
  a.__value = __builtin_elementwise_fma(a.__value, b.__value, c.__value);
  return a;
}
__LDS_BOTH __LDS_TWO __hneg2(__LDS_TWO a) { return {__hneg(a.x), __hneg(a.y)}; }
__LDS_BOTH __LDS_TWO __habs2(__LDS_TWO a) { return {__habs(a.x), __habs(a.y)}; }
__LDS_BOTH __LDS_TWO __hmax2(__LDS_TWO a, __LDS_TWO b) { return {__hmax(a.x, b.x), __hmax(a.y, b.y)}; }
__LDS_BOTH __LDS_TWO __hmin2(__LDS_TWO a, __LDS_TWO b) { return {__hmin(a.x, b.x), __hmin(a.y, b.y)}; }
__LDS_BOTH __LDS_TWO __hfma2(__LDS_TWO a, __LDS_TWO b, __LDS_TWO c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; }

#define __LDS_NARROW_CONVERSIONS(mode, to_whole)                                                  \
  __LDS_BOTH __LDS_ONE __LDS_NAME(__float2, mode)(float a) { return a; }                          \
  __LDS_BOTH __LDS_ONE __LDS_NAME(__int2, mode)(int a) { return a; }                              \
  __LDS_BOTH __LDS_ONE __LDS_NAME(__uint2, mode)(unsigned a) { return a; }                        \
  __LDS_BOTH int __LDS_NAME(__, 2int##mode)(__LDS_ONE a) { return __builtin_##to_whole(a); }
__LDS_NARROW_CONVERSIONS(_rn, rintf) __LDS_NARROW_CONVERSIONS(_rz, truncf)
__LDS_NARROW_CONVERSIONS(_ru, ceilf) __LDS_NARROW_CONVERSIONS(_rd, floorf)

__LDS_BOTH __LDS_ONE __LDS_NAME(__float2, )(float a) { return a; }
__LDS_BOTH __LDS_ONE __LDS_NAME(__double2, )(double a) { return a; }
__LDS_BOTH float __LDS_NAME(__, 2float)(__LDS_ONE a) { return a; }
__LDS_BOTH float2 __LDS_NAME(__, 22float2)(__LDS_TWO a) { return {a.x, a.y}; }
__LDS_BOTH __LDS_TWO __LDS_NAME(__float2, 2_rn)(float a) { return {a, a}; }
__LDS_BOTH __LDS_TWO __LDS_NAME(__floats2, 2_rn)(float a, float b) { return {a, b}; }
__LDS_BOTH __LDS_TWO __LDS_NAME(__float22, 2_rn)(float2 a) { return {a.x, a.y}; }
__LDS_BOTH __LDS_TWO __LDS_NAME(__halves2, 2)(__LDS_ONE a, __LDS_ONE b) { return {a, b}; }
__LDS_BOTH __LDS_TWO __LDS_NAME(make_, 2)(__LDS_ONE a, __LDS_ONE b) { return {a, b}; }
__LDS_BOTH __LDS_ONE __LDS_NAME(__low2, )(__LDS_TWO a) { return a.x; }
__LDS_BOTH __LDS_ONE __LDS_NAME(__high2, )(__LDS_TWO a) { return a.y; }
__LDS_BOTH float __low2float(__LDS_TWO a) { return a.x; }
__LDS_BOTH float __high2float(__LDS_TWO a) { return a.y; }
__LDS_BOTH short __LDS_NAME(__, _as_short)(__LDS_ONE a) { return __builtin_bit_cast(short, a); }
__LDS_BOTH ushort __LDS_NAME(__, _as_ushort)(__LDS_ONE a) { return __builtin_bit_cast(ushort, a); }
__LDS_BOTH __LDS_ONE __LDS_NAME(__short_as_, )(short a) { return __builtin_bit_cast(__LDS_ONE, a); }
__LDS_BOTH __LDS_ONE __LDS_NAME(__ushort_as_, )(ushort a) { return __builtin_bit_cast(__LDS_ONE, a); }

__LDS_DEVICE __LDS_ONE atomicAdd(__LDS_ONE* address, __LDS_ONE value) {
  return float(atomicAdd(&address->__value, value.__value));
}
__LDS_DEVICE __LDS_TWO atomicAdd(__LDS_TWO* address, __LDS_TWO value) {
  return __builtin_bit_cast(__LDS_TWO, atomicAdd((float*)address, __builtin_bit_cast(float, value)));
}

#undef __LDS_ONE
#undef __LDS_TWO
#undef __LDS_NATIVE
#undef __LDS_NAME
