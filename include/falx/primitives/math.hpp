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

// Nothing replaces a body in the nvcc flow, so each names CUDA's function as well.
#ifdef FALX_FLOW_NVCC
#define FALX_CUDA_OR(cuda, ...) NV_IF_ELSE_TARGET(NV_IS_DEVICE, (return cuda;), (return __VA_ARGS__;))
#else
#define FALX_CUDA_OR(cuda, ...) return __VA_ARGS__;
#endif

namespace math {

#define FALX_MATH(T, f)                                                                                      \
  FALX_HD inline T rsqrt(T x) noexcept {FALX_CUDA_OR(::rsqrt##f(x), 1 / libm::sqrt(x))}                      \
  FALX_HD inline T sinpi(T x) noexcept {FALX_CUDA_OR(::sinpi##f(x), portable_math::sinpi(x))}                \
  FALX_HD inline T cospi(T x) noexcept {FALX_CUDA_OR(::cospi##f(x), portable_math::cospi(x))}                \
  FALX_HD inline void sincos(T x, T *sine, T *cosine) noexcept {                                             \
      FALX_CUDA_OR(::sincos##f(x, sine, cosine), void((*sine = libm::sin(x), *cosine = libm::cos(x))))}      \
  FALX_HD inline T lgamma(T x) noexcept {                                                                    \
    [[maybe_unused]] int sign = 0;                                                                           \
    FALX_CUDA_OR(::lgamma##f(x), ::lgamma##f##_r(x, &sign))                                                  \
  }
FALX_MATH(float, f)
FALX_MATH(double, )
#undef FALX_MATH

FALX_HD inline float cbrt(float x) noexcept { return libm::cbrt(x); }
/// glibc's errs by more than OpenCL's two ulp, which a step of Newton's method mends.
FALX_HD inline double cbrt(double x) noexcept {
  const double root = libm::cbrt(x);
  const double correction = (root - x / (root * root)) / 3;
  return libm::fabs(correction) < libm::fabs(root) ? root - correction : root; // Not for zero or infinity.
}

// A back end may trade accuracy, subnormal numbers and special values for speed in these.
FALX_HD inline float native_sin(float x) noexcept {FALX_CUDA_OR(__sinf(x), libm::sin(x))}
FALX_HD inline float native_cos(float x) noexcept {FALX_CUDA_OR(__cosf(x), libm::cos(x))}
FALX_HD inline float native_tan(float x) noexcept {FALX_CUDA_OR(__tanf(x), libm::tan(x))}
FALX_HD inline float native_exp(float x) noexcept {FALX_CUDA_OR(__expf(x), libm::exp(x))}
FALX_HD inline float native_exp2(float x) noexcept {
  return libm::exp2(x);
}
FALX_HD inline float native_exp10(float x) noexcept {FALX_CUDA_OR(__exp10f(x), libm::exp10(x))}
FALX_HD inline float native_log(float x) noexcept {FALX_CUDA_OR(__logf(x), libm::log(x))}
FALX_HD inline float native_log2(float x) noexcept {FALX_CUDA_OR(__log2f(x), libm::log2(x))}
FALX_HD inline float native_log10(float x) noexcept {FALX_CUDA_OR(__log10f(x), libm::log10(x))}
FALX_HD inline float native_powr(float x, float y) noexcept {FALX_CUDA_OR(__powf(x, y), libm::pow(x, y))}
FALX_HD inline float native_sqrt(float x) noexcept {
  return libm::sqrt(x);
}
FALX_HD inline float native_rsqrt(float x) noexcept {FALX_CUDA_OR(::rsqrtf(x), 1 / libm::sqrt(x))}
FALX_HD inline float native_recip(float x) noexcept {FALX_CUDA_OR(__fdividef(1, x), 1 / x)}
FALX_HD inline float native_divide(float x, float y) noexcept {
  FALX_CUDA_OR(__fdividef(x, y), x / y)
}

} // namespace math

#undef FALX_CUDA_OR

} // namespace FALX_FLOW
} // namespace falx::primitive
