// The math primitives: what the C library lacks, or a device does faster.
//
// The bodies are accurate and portable. The plugin presents each function in `math` to the back ends as
// `falx.math.<name>.<f32|f64>`, and they replace it or inline it.
#pragma once

#include <falx/primitives/libm.hpp>

// The forms of lgamma that write no global.
extern "C" float lgammaf_r(float, int *) noexcept;
extern "C" double lgamma_r(double, int *) noexcept;

namespace falx::primitive {
inline namespace FALX_FLOW {
namespace portable_math {

template <class T> inline constexpr T pi = static_cast<T>(3.14159265358979323846);

/// The distance from `x` to the nearest even integer, which is exact.
template <class T> FALX_HD T from_even(T x) noexcept { return x - 2 * libm::rint(x / 2); }

/// sin(pi x) for x in [-1/2, 1/2].
template <class T> FALX_HD T sinpi_near_zero(T x) noexcept { return libm::sin(pi<T> * x); }

template <class T> FALX_HD T sinpi(T x) noexcept {
  const T turn = from_even(x);
  const T folded = libm::fabs(turn) > T(0.5) ? libm::copysign(T(1), turn) - turn : turn;
  return folded == 0 ? libm::copysign(T(0), x) : sinpi_near_zero(folded);
}

/// The subtraction is exact wherever the result is sensitive to it.
template <class T> FALX_HD T cospi(T x) noexcept {
  return sinpi_near_zero(T(0.5) - libm::fabs(from_even(x)));
}

} // namespace portable_math

namespace math {

#define FALX_MATH(T, lgamma_r)                                                                               \
  FALX_HD inline T rsqrt(T x) noexcept { return 1 / libm::sqrt(x); }                                         \
  FALX_HD inline T sinpi(T x) noexcept { return portable_math::sinpi(x); }                                   \
  FALX_HD inline T cospi(T x) noexcept { return portable_math::cospi(x); }                                   \
  FALX_HD inline void sincos(T x, T *sine, T *cosine) noexcept {                                             \
    *sine = libm::sin(x);                                                                                    \
    *cosine = libm::cos(x);                                                                                  \
  }                                                                                                          \
  FALX_HD inline T lgamma(T x) noexcept {                                                                    \
    int sign = 0;                                                                                            \
    return ::lgamma_r(x, &sign);                                                                             \
  }
FALX_MATH(float, lgammaf_r)
FALX_MATH(double, lgamma_r)
#undef FALX_MATH

FALX_HD inline float cbrt(float x) noexcept { return libm::cbrt(x); }
/// glibc's errs by more than OpenCL's two ulp, which a step of Newton's method mends.
FALX_HD inline double cbrt(double x) noexcept {
  const double root = libm::cbrt(x);
  const double correction = (root - x / (root * root)) / 3;
  return libm::fabs(correction) < libm::fabs(root) ? root - correction : root; // Not for zero or infinity.
}

// A back end may trade accuracy, subnormal numbers and special values for speed in these.
FALX_HD inline float native_sin(float x) noexcept { return libm::sin(x); }
FALX_HD inline float native_cos(float x) noexcept { return libm::cos(x); }
FALX_HD inline float native_tan(float x) noexcept { return libm::tan(x); }
FALX_HD inline float native_exp(float x) noexcept { return libm::exp(x); }
FALX_HD inline float native_exp2(float x) noexcept { return libm::exp2(x); }
FALX_HD inline float native_exp10(float x) noexcept { return libm::exp10(x); }
FALX_HD inline float native_log(float x) noexcept { return libm::log(x); }
FALX_HD inline float native_log2(float x) noexcept { return libm::log2(x); }
FALX_HD inline float native_log10(float x) noexcept { return libm::log10(x); }
FALX_HD inline float native_powr(float x, float y) noexcept { return libm::pow(x, y); }
FALX_HD inline float native_sqrt(float x) noexcept { return libm::sqrt(x); }
FALX_HD inline float native_rsqrt(float x) noexcept { return 1 / libm::sqrt(x); }
FALX_HD inline float native_recip(float x) noexcept { return 1 / x; }
FALX_HD inline float native_divide(float x, float y) noexcept { return x / y; }

} // namespace math
} // namespace FALX_FLOW
} // namespace falx::primitive
