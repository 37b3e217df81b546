// The math functions that SYCL adds to C's, on single numbers, with OpenCL's results for special values.
#pragma once

#include <falx/device/basics/bit_cast.hpp>
#include <falx/device/vector/convert.hpp>
#include <falx/primitives/math.hpp>

#include <limits>

namespace falx::detail::scalar {

namespace libm = primitive::libm;
using primitive::portable_math::pi;

// NOLINTNEXTLINE(misc-redundant-expression)
template <class T> FALX_HD bool isnan(T x) { return x != x; }
template <class T> FALX_HD wide_t<T> magnitude(T x) { return libm::fabs(static_cast<wide_t<T>>(x)); }
template <class T> FALX_HD bool isinf(T x) { return scalar::magnitude(x) == __builtin_huge_valf(); }
template <class T> FALX_HD bool isfinite(T x) { return scalar::magnitude(x) < __builtin_huge_valf(); }
template <class T> FALX_HD bool isnormal(T x) {
  constexpr T smallest = std::numeric_limits<T>::min();
  return scalar::isfinite(x) && scalar::magnitude(x) >= smallest;
}
template <class T> FALX_HD bool signbit(T x) { return sycl::bit_cast<signed_of_size<sizeof(T)>>(x) < 0; }
template <class T> inline constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();

template <class T> FALX_HD T fma(T a, T b, T c) {
  if constexpr (std::is_same_v<T, sycl::half>)
    access::state(c) = primitive::half_fma(access::state(a), access::state(b), access::state(c));
  else
    c = libm::fma(a, b, c);
  return c;
}
template <class T> FALX_HD T mad(T a, T b, T c) { return a * b + c; }

template <class T> FALX_HD T nextafter(T from, T to) {
  if (scalar::isnan(from) || scalar::isnan(to))
    return from + to;
  if (from == to)
    return to;
  if (from == 0)
    return detail::step_magnitude(to < 0 ? -T(0) : T(0), 1);
  return detail::step_magnitude(from, (from < to) == (from > 0) ? 1 : -1);
}

template <class T> FALX_HD T fract(T x, T &whole) {
  constexpr wide_t<T> below_one = 1 - wide_t<T>(std::numeric_limits<T>::epsilon()) / 2;
  const wide_t<T> wide = x;
  whole = libm::floor(wide);
  if (!scalar::isfinite(x) || x == 0)
    return scalar::isnan(x) ? wide : libm::copysign(wide_t<T>(0), wide);
  return libm::fmin(wide - libm::floor(wide), below_one);
}

template <class T> FALX_HD T modf(T x, T &whole) {
  const wide_t<T> wide = x;
  whole = libm::trunc(wide);
  return libm::copysign(scalar::isinf(x) ? 0 : wide - libm::trunc(wide), wide);
}

template <class T> FALX_HD T sincos(T x, T &cosine) {
  wide_t<T> s = 0;
  wide_t<T> c = 0;
  primitive::math::sincos(static_cast<wide_t<T>>(x), &s, &c);
  cosine = c;
  return s;
}

// The rest take float or double.

template <class T> FALX_HD T fdim(T x, T y) { return x <= y ? 0 : x - y; }

template <class T> FALX_HD T maxmag(T x, T y) {
  return libm::fabs(x) > libm::fabs(y) ? x : libm::fabs(y) > libm::fabs(x) ? y : libm::fmax(x, y);
}
template <class T> FALX_HD T minmag(T x, T y) {
  return libm::fabs(x) < libm::fabs(y) ? x : libm::fabs(y) < libm::fabs(x) ? y : libm::fmin(x, y);
}

template <class T> FALX_HD T powr(T x, T y) {
  const bool undefined = !(x >= 0) || scalar::isnan(y) || (y == 0 && (x == 0 || scalar::isinf(x))) ||
                         (x == 1 && scalar::isinf(y));
  const T power = libm::pow(libm::fabs(x), y);
  return undefined ? not_a_number<T> : power;
}

template <class T> FALX_HD T pown(T x, int n) {
  // Small powers are usually constants, which leaves only the products. Seven roundings are within the limit.
  if (n >= 0 && n <= 8) {
    const T square = x * x;
    const T fourth = square * square;
    return n == 8 ? fourth * fourth : (n & 1 ? x : 1) * (n & 2 ? square : 1) * (n & 4 ? fourth : 1);
  }
  if (std::is_same_v<T, float> && n >= -(1 << 24) && n <= 1 << 24)
    return libm::pow(x, static_cast<T>(n));
  return static_cast<T>(libm::pow(static_cast<double>(x), static_cast<double>(n)));
}

template <class T> FALX_HD T rootn(T x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0))
    return not_a_number<T>;
  const auto degree = static_cast<T>(n);
  const T exponent = 1 / degree;
  T root = libm::pow(libm::fabs(x), exponent);
  // The logarithm of x magnifies the rounding error of the exponent.
  if (scalar::isfinite(root) && root != 0)
    root += root * (libm::fma(-exponent, degree, T(1)) * exponent * libm::log(libm::fabs(x)));
  return n % 2 == 0 ? root : libm::copysign(root, x);
}

template <class T> FALX_HD T frexp(T x, int &exponent) {
  using limits = std::numeric_limits<T>;
  constexpr int fraction_bits = limits::digits - 1;
  constexpr bits_t<T> exponent_mask = 2 * limits::max_exponent - 1;
  exponent = 0;
  if (x == 0 || !scalar::isfinite(x))
    return x;
  const bool subnormal = !scalar::isnormal(x);
  const auto bits =
      sycl::bit_cast<bits_t<T>>(subnormal ? x * static_cast<T>(bits_t<T>{1} << fraction_bits) : x);
  const int scale = static_cast<int>(bits >> fraction_bits & exponent_mask) - (limits::max_exponent - 2);
  exponent = subnormal ? scale - fraction_bits : scale;
  return sycl::bit_cast<T>(bits - (static_cast<bits_t<T>>(scale) << fraction_bits));
}

template <class T> FALX_HD T lgamma_r(T x, int &sign) {
  const T whole = libm::floor(x);
  const bool negative =
      x == 0 ? scalar::signbit(x) : x < 0 && whole != x && libm::floor(whole / 2) != whole / 2;
  sign = negative ? -1 : 1;
  return primitive::math::lgamma(x);
}

/// C promises only three bits of the quotient, and SYCL seven.
template <class T> FALX_HD T remquo(T x, T y, int &quotient) {
  const T rest = libm::remainder(x, y);
  const T divisor = libm::fabs(y);
  // Exact, and a multiple of 128 divisors from |x|, also when the product overflows.
  const T reduced = libm::fmod(libm::fabs(x), 128 * divisor);
  const T multiple = libm::rint(reduced / divisor - (x < 0 ? -rest : rest) / divisor);
  const int low_bits = scalar::isnan(rest) ? 0 : static_cast<int>(multiple) % 128;
  quotient = (x < 0) != (y < 0) ? -low_bits : low_bits;
  return rest;
}

} // namespace falx::detail::scalar
