// The floating-point functions that CUDA adds to the C library's.
#pragma once

#include <falx/cuda/device/directed.hpp>

// The C library declares these names, or its later versions do.
extern "C" {

inline float __expf(float x) noexcept { return sycl::native::exp(x); }
inline float __exp10f(float x) noexcept { return sycl::native::exp10(x); }
inline float __logf(float x) noexcept { return sycl::native::log(x); }
inline float __log2f(float x) noexcept { return sycl::native::log2(x); }
inline float __log10f(float x) noexcept { return sycl::native::log10(x); }
inline float __sinf(float x) noexcept { return sycl::native::sin(x); }
inline float __cosf(float x) noexcept { return sycl::native::cos(x); }
inline float __tanf(float x) noexcept { return sycl::native::tan(x); }
inline float __tanhf(float x) noexcept { return sycl::tanh(x); }
inline float __powf(float x, float y) noexcept { return sycl::native::powr(x, y); }
inline void __sincosf(float x, float *sine, float *cosine) noexcept {
  falx::cu::native_sincos(x, sine, cosine);
}

inline float rsqrtf(float x) noexcept { return sycl::rsqrt(x); }
inline double rsqrt(double x) noexcept { return sycl::rsqrt(x); }
inline float sinpif(float x) noexcept { return sycl::sinpi(x); }
inline double sinpi(double x) noexcept { return sycl::sinpi(x); }
inline float cospif(float x) noexcept { return sycl::cospi(x); }
inline double cospi(double x) noexcept { return sycl::cospi(x); }
}

inline namespace falx_cuda {

inline float min(float a, float b) { return __builtin_fminf(a, b); }
inline float max(float a, float b) { return __builtin_fmaxf(a, b); }
inline double min(double a, double b) { return __builtin_fmin(a, b); }
inline double max(double a, double b) { return __builtin_fmax(a, b); }
inline double min(float a, double b) { return __builtin_fmin(a, b); }
inline double max(float a, double b) { return __builtin_fmax(a, b); }
inline double min(double a, float b) { return __builtin_fmin(a, b); }
inline double max(double a, float b) { return __builtin_fmax(a, b); }

inline float rsqrt(float x) { return rsqrtf(x); }
inline float sinpi(float x) { return sinpif(x); }
inline float cospi(float x) { return cospif(x); }
inline float exp10(float x) { return exp10f(x); }
inline void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }

// clang-format off
#define FALX_CUDA_BOTH_PRECISIONS(Real, f)                                                                   \
  inline Real rcbrt##f(Real x) { return 1 / sycl::cbrt(x); }                                                 \
  inline Real rhypot##f(Real x, Real y) { return 1 / sycl::hypot(x, y); }                                    \
  inline Real norm3d##f(Real x, Real y, Real z) { return sycl::hypot(sycl::hypot(x, y), z); }                \
  inline Real norm4d##f(Real x, Real y, Real z, Real w) { return sycl::hypot(norm3d##f(x, y, z), w); }       \
  inline Real rnorm3d##f(Real x, Real y, Real z) { return 1 / norm3d##f(x, y, z); }                          \
  inline Real normcdf##f(Real x) { return Real(0.5 * sycl::erfc(-M_SQRT1_2 * x)); }                          \
  inline Real erfcinv##f(Real x) { return Real(falx::cu::inverse_erf(1.0 - x, x, 2.0 - x)); }                \
  inline Real erfinv##f(Real x) { return Real(falx::cu::inverse_erf(x, 1.0 - x, 1.0 + x)); }                 \
  inline Real normcdfinv##f(Real x) { return Real(-M_SQRT2 * falx::cu::inverse_erf(1.0 - 2.0 * x, 2.0 * x, 2.0 - 2.0 * x)); } \
  inline void sincospi##f(Real x, Real *sine, Real *cosine) { falx::cu::sincospi(x, sine, cosine); }

#define FALX_CUDA_ROUNDED_ARITHMETIC(Real, letter)                                                           \
  inline Real __##letter##add_rn(Real a, Real b) { return falx::cu::unfused_add(a, b); }                     \
  inline Real __##letter##sub_rn(Real a, Real b) { return falx::cu::unfused_add(a, -b); }                    \
  inline Real __##letter##mul_rn(Real a, Real b) { return falx::cu::unfused_multiply(a, b); }                \
  inline Real __##letter##div_rn(Real a, Real b) { return a / b; }                                           \
  inline Real __##letter##rcp_rn(Real x) { return 1 / x; }                                                   \
  inline Real __##letter##sqrt_rn(Real x) { return sycl::sqrt(x); }

#define FALX_CUDA_DIRECTED(Real, letter, suffix, mode)                                                       \
  inline Real __##letter##add_##suffix(Real a, Real b) { return falx::cu::directed<mode, Real>::add(a, b); } \
  inline Real __##letter##sub_##suffix(Real a, Real b) { return falx::cu::directed<mode, Real>::add(a, -b); } \
  inline Real __##letter##mul_##suffix(Real a, Real b) { return falx::cu::directed<mode, Real>::multiply(a, b); } \
  inline Real __##letter##div_##suffix(Real a, Real b) { return falx::cu::directed<mode, Real>::divide(a, b); } \
  inline Real __##letter##rcp_##suffix(Real x) { return falx::cu::directed<mode, Real>::divide(1, x); }      \
  inline Real __##letter##sqrt_##suffix(Real x) { return falx::cu::directed<mode, Real>::root(x); }
#define FALX_CUDA_DIRECTION(suffix, mode)                                                                    \
  FALX_CUDA_DIRECTED(float, f, suffix, mode) FALX_CUDA_DIRECTED(double, d, suffix, mode)                     \
  inline float __fmaf_##suffix(float a, float b, float c) { return falx::cu::directed<mode, float>::fused(a, b, c); }

#define FALX_CUDA_TO_INTEGER(Real, name, Integer)                                                            \
  inline Integer __##Real##2##name##_rn(Real x) { return falx::cu::saturated<Integer>(sycl::rint(x)); }      \
  inline Integer __##Real##2##name##_rz(Real x) { return falx::cu::saturated<Integer>(x); }                  \
  inline Integer __##Real##2##name##_rd(Real x) { return falx::cu::saturated<Integer>(sycl::floor(x)); }     \
  inline Integer __##Real##2##name##_ru(Real x) { return falx::cu::saturated<Integer>(sycl::ceil(x)); }

#define FALX_CUDA_TO_REAL(name, From, Real)                                                                  \
  inline Real __##name##2##Real##_rn(From x) { return Real(x); }                                             \
  inline Real __##name##2##Real##_rz(From x) { return falx::cu::rounded<Real, sycl::rounding_mode::rtz>(x); } \
  inline Real __##name##2##Real##_rd(From x) { return falx::cu::rounded<Real, sycl::rounding_mode::rtn>(x); } \
  inline Real __##name##2##Real##_ru(From x) { return falx::cu::rounded<Real, sycl::rounding_mode::rtp>(x); }

#define FALX_CUDA_CONVERSIONS(name, Integer)                                                                 \
  FALX_CUDA_TO_INTEGER(float, name, Integer)                                                                 \
  FALX_CUDA_TO_INTEGER(double, name, Integer)                                                                \
  FALX_CUDA_TO_REAL(name, Integer, float)                                                                    \
  FALX_CUDA_TO_REAL(name, Integer, double)
// clang-format on

FALX_CUDA_BOTH_PRECISIONS(float, f)
FALX_CUDA_BOTH_PRECISIONS(double, )
FALX_CUDA_ROUNDED_ARITHMETIC(float, f)
FALX_CUDA_ROUNDED_ARITHMETIC(double, d)
FALX_CUDA_DIRECTION(ru, sycl::rounding_mode::rtp)
FALX_CUDA_DIRECTION(rd, sycl::rounding_mode::rtn)
FALX_CUDA_DIRECTION(rz, sycl::rounding_mode::rtz)
FALX_CUDA_CONVERSIONS(int, int)
FALX_CUDA_CONVERSIONS(uint, unsigned)
FALX_CUDA_CONVERSIONS(ll, long long)
FALX_CUDA_CONVERSIONS(ull, unsigned long long)
FALX_CUDA_TO_REAL(double, double, float)

#undef FALX_CUDA_CONVERSIONS
#undef FALX_CUDA_TO_REAL
#undef FALX_CUDA_TO_INTEGER
#undef FALX_CUDA_DIRECTION
#undef FALX_CUDA_DIRECTED
#undef FALX_CUDA_ROUNDED_ARITHMETIC
#undef FALX_CUDA_BOTH_PRECISIONS

inline float fdividef(float a, float b) { return a / b; }
inline float __fdividef(float a, float b) { return sycl::native::divide(a, b); }
inline float __saturatef(float x) { return min(max(x, 0.0F), 1.0F); }
inline float __frsqrt_rn(float x) { return falx::cu::nearest_rsqrt(x); }
inline float __fmaf_rn(float a, float b, float c) { return sycl::fma(a, b, c); }
inline float __fmaf_ieee_rn(float a, float b, float c) { return sycl::fma(a, b, c); }
inline double __fma_rn(double a, double b, double c) { return sycl::fma(a, b, c); }

} // namespace falx_cuda
