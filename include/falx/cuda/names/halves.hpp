// `__half` and `__nv_bfloat16`, singly and in pairs.
#pragma once

#include <falx/cuda/device/atomics.hpp>
#include <falx/cuda/device/half.hpp>
#include <falx/cuda/device/math.hpp>

using __half = sycl::half;
using __nv_half = __half;
using __half2 = falx::cu::half2;
using __nv_bfloat16 = falx::cu::bfloat16;
using __nv_bfloat162 = falx::cu::bfloat162;

// clang-format off
#define FALX_CUDA_NARROW_INTEGER(T, name, integer, Integer)                                                  \
  inline T __##integer##2##name##_rn(Integer x) { return falx::cu::narrowed<T>(double(x)); }                 \
  inline Integer __##name##2##integer##_rn(T x) { return falx::cu::saturated<Integer>(sycl::rint(float(x))); } \
  inline Integer __##name##2##integer##_rz(T x) { return falx::cu::saturated<Integer>(float(x)); }           \
  inline Integer __##name##2##integer##_rd(T x) { return falx::cu::saturated<Integer>(sycl::floor(float(x))); } \
  inline Integer __##name##2##integer##_ru(T x) { return falx::cu::saturated<Integer>(sycl::ceil(float(x))); }

#define FALX_CUDA_NARROW_CONVERSIONS(T, Pair, name, pair)                                                    \
  FALX_CUDA_NARROW_INTEGER(T, name, int, int)                                                                \
  FALX_CUDA_NARROW_INTEGER(T, name, uint, unsigned)                                                          \
  FALX_CUDA_NARROW_INTEGER(T, name, short, short)                                                            \
  FALX_CUDA_NARROW_INTEGER(T, name, ushort, unsigned short)                                                  \
  inline T __float2##name(float x) { return T(x); }                                                          \
  inline T __float2##name##_rn(float x) { return T(x); }                                                     \
  inline T __double2##name(double x) { return falx::cu::narrowed<T>(x); }                                    \
  inline float __##name##2float(T x) { return float(x); }                                                    \
  inline short __##name##_as_short(T x) { return sycl::bit_cast<short>(x); }                                 \
  inline unsigned short __##name##_as_ushort(T x) { return sycl::bit_cast<unsigned short>(x); }              \
  inline T __short_as_##name(short x) { return sycl::bit_cast<T>(x); }                                       \
  inline T __ushort_as_##name(unsigned short x) { return sycl::bit_cast<T>(x); }                             \
  inline Pair make_##pair(T x, T y) { return {x, y}; }                                                       \
  inline Pair __halves2##pair(T x, T y) { return {x, y}; }                                                   \
  inline Pair __##name##2##pair(T both) { return Pair(both); }                                               \
  inline Pair __float2##pair##_rn(float both) { return Pair(T(both)); }                                      \
  inline Pair __floats2##pair##_rn(float x, float y) { return {T(x), T(y)}; }                                \
  inline Pair __float22##pair##_rn(float2 both) { return Pair(both); }                                       \
  inline float2 __##pair##2float2(Pair both) { return float2(both); }                                        \
  inline float __low2float(Pair both) { return float(both.x); }                                              \
  inline float __high2float(Pair both) { return float(both.y); }                                             \
  inline T __low2##name(Pair both) { return both.x; }                                                        \
  inline T __high2##name(Pair both) { return both.y; }                                                       \
  inline Pair __low2##pair(Pair both) { return Pair(both.x); }                                               \
  inline Pair __high2##pair(Pair both) { return Pair(both.y); }                                              \
  inline Pair __lows2##pair(Pair a, Pair b) { return {a.x, b.x}; }                                           \
  inline Pair __highs2##pair(Pair a, Pair b) { return {a.y, b.y}; }                                          \
  inline Pair __lowhigh2highlow(Pair both) { return {both.y, both.x}; }

#define FALX_CUDA_NARROW_UNARY(T, Pair, name)                                                                \
  inline T h##name(T x) { return CU_IN_FLOAT(sycl::name, x); }                                               \
  inline Pair h2##name(Pair x) { return CU_IN_FLOAT(sycl::name, x); }

#define FALX_CUDA_NARROW_TEST(T, Pair, name, test)                                                           \
  inline bool __h##name(T x, T y) { const float a = x, b = y; return test; }                                 \
  inline Pair __h##name##2(Pair a, Pair b) { return {T(float(__h##name(a.x, b.x))), T(float(__h##name(a.y, b.y)))}; } \
  inline bool __hb##name##2(Pair a, Pair b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); }

/// `two` is empty for single numbers.
#define FALX_CUDA_NARROW_ARITHMETIC(T, two)                                                                  \
  inline T __hadd##two(T a, T b) { return a + b; }                                                           \
  inline T __hsub##two(T a, T b) { return a - b; }                                                           \
  inline T __hmul##two(T a, T b) { return a * b; }                                                           \
  inline T __h##two##div(T a, T b) { return a / b; }                                                         \
  inline T __hadd##two##_rn(T a, T b) { return CU_IN_FLOAT(falx::cu::unfused_add, a, b); }                   \
  inline T __hsub##two##_rn(T a, T b) { return CU_IN_FLOAT(falx::cu::unfused_add, a, -b); }                  \
  inline T __hmul##two##_rn(T a, T b) { return CU_IN_FLOAT(falx::cu::unfused_multiply, a, b); }              \
  inline T __hneg##two(T a) { return -a; }                                                                   \
  inline T __habs##two(T a) { return CU_IN_FLOAT(sycl::fabs, a); }                                           \
  inline T __hmax##two(T a, T b) { return CU_IN_FLOAT(sycl::fmax, a, b); }                                   \
  inline T __hmin##two(T a, T b) { return CU_IN_FLOAT(sycl::fmin, a, b); }                                   \
  inline T __hfma##two(T a, T b, T c) { return falx::cu::narrow_fma(a, b, c); }                              \
  inline T __hfma##two##_relu(T a, T b, T c) { return CU_IN_FLOAT(falx::cu::rectified, __hfma##two(a, b, c)); } \
  inline T h##two##rcp(T a) { return CU_IN_FLOAT(sycl::native::recip, a); }                                  \
  inline T atomicAdd(T *object, T operand) { return falx::cu::atomic(object).fetch_add(operand); }

#define FALX_CUDA_NARROW(T, Pair, name, pair)                                                                \
  FALX_CUDA_NARROW_CONVERSIONS(T, Pair, name, pair)                                                          \
  FALX_CUDA_NARROW_ARITHMETIC(T, )                                                                           \
  FALX_CUDA_NARROW_ARITHMETIC(Pair, 2)                                                                       \
  FALX_CUDA_NARROW_TEST(T, Pair, eq, a == b) FALX_CUDA_NARROW_TEST(T, Pair, neu, a != b)                     \
  FALX_CUDA_NARROW_TEST(T, Pair, lt, a < b) FALX_CUDA_NARROW_TEST(T, Pair, le, a <= b)                       \
  FALX_CUDA_NARROW_TEST(T, Pair, gt, a > b) FALX_CUDA_NARROW_TEST(T, Pair, ge, a >= b)                       \
  FALX_CUDA_NARROW_TEST(T, Pair, ne, a < b || a > b)                                                         \
  FALX_CUDA_NARROW_UNARY(T, Pair, ceil) FALX_CUDA_NARROW_UNARY(T, Pair, floor)                               \
  FALX_CUDA_NARROW_UNARY(T, Pair, rint) FALX_CUDA_NARROW_UNARY(T, Pair, trunc)                               \
  FALX_CUDA_NARROW_UNARY(T, Pair, sqrt) FALX_CUDA_NARROW_UNARY(T, Pair, rsqrt)                               \
  FALX_CUDA_NARROW_UNARY(T, Pair, sin) FALX_CUDA_NARROW_UNARY(T, Pair, cos)                                  \
  FALX_CUDA_NARROW_UNARY(T, Pair, exp) FALX_CUDA_NARROW_UNARY(T, Pair, exp2)                                 \
  FALX_CUDA_NARROW_UNARY(T, Pair, exp10) FALX_CUDA_NARROW_UNARY(T, Pair, tanh)                               \
  FALX_CUDA_NARROW_UNARY(T, Pair, log) FALX_CUDA_NARROW_UNARY(T, Pair, log2)                                 \
  FALX_CUDA_NARROW_UNARY(T, Pair, log10)                                                                     \
  inline bool __hisnan(T x) { return sycl::isnan(float(x)); }                                                \
  inline int __hisinf(T x) { return !sycl::isinf(float(x)) ? 0 : float(x) < 0 ? -1 : 1; }
// clang-format on

inline namespace falx_cuda {

FALX_CUDA_NARROW(__half, __half2, half, half2)
FALX_CUDA_NARROW(__nv_bfloat16, __nv_bfloat162, bfloat16, bfloat162)

inline __half __float2half_rz(float x) { return falx::cu::rounded<__half, sycl::rounding_mode::rtz>(x); }
inline __half __float2half_rd(float x) { return falx::cu::rounded<__half, sycl::rounding_mode::rtn>(x); }
inline __half __float2half_ru(float x) { return falx::cu::rounded<__half, sycl::rounding_mode::rtp>(x); }

} // namespace falx_cuda

#undef FALX_CUDA_NARROW
#undef FALX_CUDA_NARROW_ARITHMETIC
#undef FALX_CUDA_NARROW_TEST
#undef FALX_CUDA_NARROW_UNARY
#undef FALX_CUDA_NARROW_CONVERSIONS
#undef FALX_CUDA_NARROW_INTEGER
