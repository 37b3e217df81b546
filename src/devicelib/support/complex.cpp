// What std::complex calls: the compiler's helpers for multiplication and division, and <complex.h>.
//
// The helpers follow Annex G of the C standard at infinities. The other functions are accurate for finite
// arguments and respect the signs of zeros on branch cuts.
#include <cmath>

/// Passed between functions exactly as a complex number of C is.
template <class T> struct number {
  T re, im;
};

namespace {

/// 1 for an infinity and 0 for anything else, with the sign of `x`.
template <class T> T direction(T x) { return std::copysign(T(std::isinf(x) ? 1 : 0), x); }
template <class T> T zero_if_nan(T x) { return std::isnan(x) ? std::copysign(T(0), x) : x; }
template <class T> bool is_infinite(number<T> z) { return std::isinf(z.re) || std::isinf(z.im); }
template <class T> bool is_finite(number<T> z) { return std::isfinite(z.re) && std::isfinite(z.im); }
template <class T> bool is_nan(number<T> z) { return std::isnan(z.re) && std::isnan(z.im); }
template <class T> number<T> direction(number<T> z) { return {direction(z.re), direction(z.im)}; }
template <class T> number<T> scaled(number<T> z, T factor) { return {z.re * factor, z.im * factor}; }
template <class T> number<T> conjugate(number<T> z) { return {z.re, -z.im}; }
template <class T> number<T> times_i(number<T> z) { return {-z.im, z.re}; }
template <class T> number<T> over_i(number<T> z) { return {z.im, -z.re}; }

template <class T> number<T> product(number<T> a, number<T> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

template <class T> number<T> multiply(number<T> a, number<T> b) {
  const number<T> result = product(a, b);
  if (!is_nan(result) || !(is_infinite(a) || is_infinite(b)))
    return result;
  const auto tame = [](number<T> z) {
    return is_infinite(z) ? direction(z) : number<T>{zero_if_nan(z.re), zero_if_nan(z.im)};
  };
  return scaled(product(tame(a), tame(b)), T(INFINITY));
}

template <class T> number<T> divide(number<T> a, number<T> b) {
  // Smith's method, which does not overflow where the quotient does not.
  const bool flat = std::fabs(b.re) >= std::fabs(b.im);
  const number<T> top = flat ? a : over_i(a), bottom = flat ? b : over_i(b);
  const T ratio = bottom.im / bottom.re, size = bottom.re + bottom.im * ratio;
  const number<T> result = {(top.re + top.im * ratio) / size, (top.im - top.re * ratio) / size};
  if (!is_nan(result))
    return result;
  if (b.re == 0 && b.im == 0)
    return scaled(a, std::copysign(T(INFINITY), b.re));
  if (is_infinite(a) && is_finite(b))
    return scaled(product(direction(a), conjugate(b)), T(INFINITY));
  if (is_infinite(b) && is_finite(a))
    return scaled(product(a, conjugate(direction(b))), T(0));
  return result;
}

template <class T> number<T> exp(number<T> z) {
  const T size = std::exp(z.re);
  return {size * std::cos(z.im), z.im == 0 ? z.im : size * std::sin(z.im)};
}

template <class T> number<T> log(number<T> z) {
  return {std::log(std::hypot(z.re, z.im)), std::atan2(z.im, z.re)};
}

template <class T> number<T> pow(number<T> base, number<T> exponent) {
  if (base.re == 0 && base.im == 0)
    return {T(exponent.re == 0 && exponent.im == 0 ? 1 : 0), 0};
  return exp(product(exponent, log(base)));
}

template <class T> number<T> sqrt(number<T> z) {
  if (std::isinf(z.im) || (z.re == 0 && z.im == 0))
    return {std::fabs(z.im), z.im};
  const T large = std::sqrt(std::fabs(z.re) / 2 + std::hypot(z.re, z.im) / 2),
          small = std::fabs(z.im) / (2 * large);
  return z.re >= 0 ? number<T>{large, std::copysign(small, z.im)}
                   : number<T>{small, std::copysign(large, z.im)};
}

template <class T> number<T> sinh(number<T> z) {
  return {std::sinh(z.re) * std::cos(z.im), std::cosh(z.re) * std::sin(z.im)};
}

template <class T> number<T> cosh(number<T> z) {
  return {std::cosh(z.re) * std::cos(z.im), std::sinh(z.re) * std::sin(z.im)};
}

template <class T> number<T> tanh(number<T> z) {
  const T sine = std::sin(z.im), cosine = std::cos(z.im);
  if (std::fabs(z.re) > 20) // The hyperbolic functions would overflow.
    return {std::copysign(T(1), z.re), 4 * sine * cosine * std::exp(-2 * std::fabs(z.re))};
  const T hyperbolic = std::sinh(z.re), size = hyperbolic * hyperbolic + cosine * cosine;
  return {hyperbolic * std::cosh(z.re) / size, sine * cosine / size};
}

// The inverse functions are Kahan's, from "Branch cuts for complex elementary functions".

template <class T> number<T> asin(number<T> z) {
  const number<T> below = sqrt<T>({1 - z.re, -z.im}), above = sqrt<T>({1 + z.re, z.im});
  return {std::atan2(z.re, product(below, above).re), std::asinh(product(conjugate(below), above).im)};
}

template <class T> number<T> acos(number<T> z) {
  const number<T> below = sqrt<T>({1 - z.re, -z.im}), above = sqrt<T>({1 + z.re, z.im});
  return {2 * std::atan2(below.re, above.re), std::asinh(product(conjugate(above), below).im)};
}

template <class T> number<T> acosh(number<T> z) {
  const number<T> below = sqrt<T>({z.re - 1, z.im}), above = sqrt<T>({z.re + 1, z.im});
  return {std::asinh(product(conjugate(below), above).re), 2 * std::atan2(below.im, above.re)};
}

template <class T> number<T> atanh(number<T> z) {
  const T x = std::fabs(z.re), gap = 1 - x;
  return {std::copysign(std::log1p(4 * x / (gap * gap + z.im * z.im)) / 4, z.re),
          std::atan2(2 * z.im, gap * (1 + x) - z.im * z.im) / 2};
}

template <class T> number<T> sin(number<T> z) { return over_i(sinh(times_i(z))); }
template <class T> number<T> cos(number<T> z) { return cosh(times_i(z)); }
template <class T> number<T> tan(number<T> z) { return over_i(tanh(times_i(z))); }
template <class T> number<T> asinh(number<T> z) { return over_i(asin(times_i(z))); }
template <class T> number<T> atan(number<T> z) { return over_i(atanh(times_i(z))); }
template <class T> T abs(number<T> z) { return std::hypot(z.re, z.im); }
template <class T> T arg(number<T> z) { return std::atan2(z.im, z.re); }

template <class T> number<T> proj(number<T> z) {
  return is_infinite(z) ? number<T>{T(INFINITY), std::copysign(T(0), z.im)} : z;
}

} // namespace

using single = number<float>;
using twice = number<double>;

#define FALX_EXPORT_BOTH(name)                                                                               \
  auto c##name##f(single z) { return name(z); }                                                              \
  auto c##name(twice z) { return name(z); }

#pragma clang diagnostic ignored "-Wreturn-type-c-linkage"
extern "C" {

single __mulsc3(float a, float b, float c, float d) { return multiply<float>({a, b}, {c, d}); }
twice __muldc3(double a, double b, double c, double d) { return multiply<double>({a, b}, {c, d}); }
single __divsc3(float a, float b, float c, float d) { return divide<float>({a, b}, {c, d}); }
twice __divdc3(double a, double b, double c, double d) { return divide<double>({a, b}, {c, d}); }
single cpowf(single base, single exponent) { return pow(base, exponent); }
twice cpow(twice base, twice exponent) { return pow(base, exponent); }

FALX_EXPORT_BOTH(abs)
FALX_EXPORT_BOTH(acos)
FALX_EXPORT_BOTH(acosh)
FALX_EXPORT_BOTH(arg)
FALX_EXPORT_BOTH(asin)
FALX_EXPORT_BOTH(asinh)
FALX_EXPORT_BOTH(atan)
FALX_EXPORT_BOTH(atanh)
FALX_EXPORT_BOTH(cos)
FALX_EXPORT_BOTH(cosh)
FALX_EXPORT_BOTH(exp)
FALX_EXPORT_BOTH(log)
FALX_EXPORT_BOTH(proj)
FALX_EXPORT_BOTH(sin)
FALX_EXPORT_BOTH(sinh)
FALX_EXPORT_BOTH(sqrt)
FALX_EXPORT_BOTH(tan)
FALX_EXPORT_BOTH(tanh)

} // extern "C"
