// What std::complex calls: the compiler's helpers for multiplication and division, and <complex.h>.
//
// Each function is accurate to a few units in the last place wherever its result is finite, and follows Annex
// G of the C standard at infinities, NaNs and the signed zeros of branch cuts. So a kernel agrees with the
// host.
#include <cmath>
#include <limits>
#include <numbers>

/// Passed between functions exactly as a complex number of C is.
template <class T> struct number {
  T re, im;
};

namespace {

template <class T> constexpr T infinity = std::numeric_limits<T>::infinity();
template <class T> constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();
template <class T> constexpr T epsilon = std::numeric_limits<T>::epsilon();
/// Between these two, a sum of a few numbers neither overflows nor loses digits by being subnormal.
template <class T> constexpr T tiny = std::numeric_limits<T>::min() / epsilon<T>;
template <class T> constexpr T huge = std::numeric_limits<T>::max() / 4;
/// Beyond this, e^-x is lost beside e^x.
constexpr int one_sided = 20;

/// 1 for an infinity and 0 for anything else, with the sign of `x`.
template <class T> T direction(T x) { return std::copysign(T(std::isinf(x) ? 1 : 0), x); }
template <class T> T zero_if_nan(T x) { return std::isnan(x) ? std::copysign(T(0), x) : x; }
template <class T> bool is_infinite(number<T> z) { return std::isinf(z.re) || std::isinf(z.im); }
template <class T> bool is_finite(number<T> z) { return std::isfinite(z.re) && std::isfinite(z.im); }
template <class T> bool is_nan(number<T> z) { return std::isnan(z.re) && std::isnan(z.im); }
template <class T> T larger_part(number<T> z) { return std::fmax(std::fabs(z.re), std::fabs(z.im)); }
template <class T> number<T> direction(number<T> z) { return {direction(z.re), direction(z.im)}; }
template <class T> number<T> scaled(number<T> z, T factor) { return {z.re * factor, z.im * factor}; }
template <class T> number<T> conjugate(number<T> z) { return {z.re, -z.im}; }
template <class T> number<T> times_i(number<T> z) { return {-z.im, z.re}; }
template <class T> number<T> over_i(number<T> z) { return {z.im, -z.re}; }

template <class T> number<T> product(number<T> a, number<T> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/// An even power of two that brings `z` between `tiny` and `huge`.
template <class T> T safe_scale(number<T> z) {
  const T size = larger_part(z);
  return size > huge<T> ? T(0.25) : size < tiny<T> ? 4 / (epsilon<T> * epsilon<T>) : 1;
}

template <class T> number<T> multiply(number<T> a, number<T> b) {
  const number<T> result = product(a, b);
  const bool overflows = std::isinf(larger_part(a) * larger_part(b));
  if (!is_nan(result) || !(is_infinite(a) || is_infinite(b) || overflows))
    return result;
  const auto tame = [](number<T> z) {
    return is_infinite(z) ? direction(z) : number<T>{zero_if_nan(z.re), zero_if_nan(z.im)};
  };
  return scaled(product(tame(a), tame(b)), infinity<T>);
}

/// Smith's method, with the repairs of Baudin and Smith's "A robust complex division in Scilab".
template <class T> number<T> finite_quotient(number<T> a, number<T> b) {
  const bool flat = std::fabs(b.re) >= std::fabs(b.im);
  const number<T> top = scaled(flat ? a : over_i(a), safe_scale(a)),
                  bottom = scaled(flat ? b : over_i(b), safe_scale(b));
  const T ratio = bottom.im / bottom.re, size = bottom.re + bottom.im * ratio;
  const bool underflows = std::fabs(ratio) < std::numeric_limits<T>::min() && std::fabs(bottom.re) >= 1;
  const number<T> cross = underflows
                              ? number<T>{bottom.im * (top.re / bottom.re), bottom.im * (top.im / bottom.re)}
                              : scaled(top, ratio);
  return scaled<T>({(top.re + cross.im) / size, (top.im - cross.re) / size}, safe_scale(b) / safe_scale(a));
}

template <class T> number<T> divide(number<T> a, number<T> b) {
  const number<T> result = finite_quotient(a, b);
  if (!is_nan(result))
    return result;
  if (b.re == 0 && b.im == 0)
    return scaled(a, std::copysign(infinity<T>, b.re));
  if (is_infinite(a) && is_finite(b))
    return scaled(product(direction(a), conjugate(b)), infinity<T>);
  if (is_infinite(b) && is_finite(a))
    return scaled(product(scaled(a, T(0.25)), conjugate(direction(b))), T(0));
  return result;
}

/// `factor * e^x * (cos y, sin y)`, in steps where e^x alone would overflow and the result need not.
template <class T> number<T> polar(T x, T y, T factor) {
  const bool in_steps = x > (std::numeric_limits<T>::max_exponent - 1) * std::numbers::ln2_v<T>;
  const T power = std::exp(in_steps ? x / 4 : x);
  const number<T> result = scaled<T>({std::cos(y), std::sin(y)}, power * factor);
  return in_steps ? scaled(scaled(scaled(result, power), power), power) : result;
}

template <class T> number<T> exp(number<T> z) {
  if (std::isinf(z.re) && !std::isfinite(z.im))
    return z.re < 0 ? number<T>{0, std::copysign(T(0), z.im)} : number<T>{z.re, not_a_number<T>};
  const number<T> result = polar<T>(z.re, z.im, 1);
  return {result.re, z.im == 0 ? z.im : result.im};
}

/// x^2 + y^2 - 1 without cancellation, for x >= y >= 0 near the unit circle.
template <class T> T beyond_unit_circle(T x, T y) {
#pragma clang fp contract(off)
  const T large = x * x, small = y * y;
  const T leading =
      large >= T(0.5) || small < T(0.25) ? (large - 1) + small : (large - T(0.5)) + (small - T(0.5));
  return (leading + std::fma(x, x, -large)) + std::fma(y, y, -small);
}

template <class T> T log_abs(number<T> z) {
  const T scale = safe_scale(z), size = std::hypot(z.re * scale, z.im * scale);
  if (size > T(0.75) && size < T(1.5))
    return std::log1p(beyond_unit_circle(larger_part(z), std::fmin(std::fabs(z.re), std::fabs(z.im)))) / 2;
  constexpr int digits = std::numeric_limits<T>::digits;
  const T exponent = scale < 1 ? -2 : scale > 1 ? 2 * digits : 0;
  return std::log(size) - exponent * std::numbers::ln2_v<T>;
}

template <class T> number<T> log(number<T> z) { return {log_abs(z), std::atan2(z.im, z.re)}; }

template <class T> number<T> pow(number<T> base, number<T> exponent) {
  return exp(multiply(exponent, log(base)));
}

template <class T> number<T> sqrt(number<T> z) {
  if (std::isinf(z.im) || (z.re == 0 && z.im == 0))
    return {std::fabs(z.im), z.im};
  const T scale = safe_scale(z), root_of_inverse = scale < 1 ? 2 : scale > 1 ? epsilon<T> / 2 : 1;
  const number<T> safe = scaled(z, scale);
  const T large = std::sqrt((std::fabs(safe.re) + std::hypot(safe.re, safe.im)) / 2) * root_of_inverse;
  const T small = std::fabs(z.im) / (2 * large);
  return z.re >= 0 ? number<T>{large, std::copysign(small, z.im)}
                   : number<T>{small, std::copysign(large, z.im)};
}

/// The sinh of x + iy if `odd`, and otherwise its cosh, for x that is not negative.
template <class T> number<T> hyperbolic(T x, T y, bool odd) {
  if (std::isinf(x) && !std::isfinite(y))
    return {x, not_a_number<T>};
  const T sine = std::sinh(x), cosine = std::cosh(x);
  number<T> result =
      x > one_sided ? polar<T>(x, y, 0.5)
                    : number<T>{(odd ? sine : cosine) * std::cos(y), (odd ? cosine : sine) * std::sin(y)};
  // A zero factor wins against an infinity or a NaN.
  if (x == 0 && !std::isfinite(y))
    (odd ? result.re : result.im) = 0;
  return {result.re, y == 0 ? y : result.im};
}

template <class T> number<T> sinh(number<T> z) {
  const number<T> right = hyperbolic(std::fabs(z.re), z.im, /*odd=*/true);
  return {std::signbit(z.re) ? -right.re : right.re, right.im};
}

template <class T> number<T> cosh(number<T> z) {
  const number<T> right = hyperbolic(std::fabs(z.re), z.im, /*odd=*/false);
  return std::signbit(z.re) ? conjugate(right) : right;
}

template <class T> number<T> tanh(number<T> z) {
  if (!std::isfinite(z.im))
    return std::isinf(z.re) ? number<T>{std::copysign(T(1), z.re), std::copysign(T(0), z.im)}
                            : number<T>{z.re == 0 ? z.re : not_a_number<T>, not_a_number<T>};
  const T sine = std::sin(z.im), cosine = std::cos(z.im);
  if (std::fabs(z.re) > one_sided) // The hyperbolic functions would overflow.
    return {std::copysign(T(1), z.re), 4 * sine * cosine * std::exp(-2 * std::fabs(z.re))};
  const T rise = std::sinh(z.re), size = rise * rise + cosine * cosine;
  return {rise * std::cosh(z.re) / size, z.im == 0 ? z.im : sine * cosine / size};
}

// The inverse functions are Kahan's, from "Branch cuts for complex elementary functions". Far from the
// origin, where 1 is lost beside z and their products would overflow, they come down to log(2z).

template <class T> bool is_far(number<T> z) { return larger_part(z) > 1 / epsilon<T>; }
template <class T> T log_of_double(number<T> z) { return log_abs(z) + std::numbers::ln2_v<T>; }
template <class T> constexpr T right_angle = std::numbers::pi_v<T> / 2;

template <class T> number<T> asin(number<T> z) {
  if (is_far(z))
    return {std::atan2(z.re, std::fabs(z.im)), std::copysign(log_of_double(z), z.im)};
  const number<T> below = sqrt<T>({1 - z.re, -z.im}), above = sqrt<T>({1 + z.re, z.im});
  return {z.re == 0 ? z.re : std::atan2(z.re, std::fabs(product(below, above).re)),
          std::copysign(std::asinh(product(conjugate(below), above).im), z.im)};
}

template <class T> number<T> acos(number<T> z) {
  if (is_far(z))
    return {std::atan2(std::fabs(z.im), z.re), std::copysign(log_of_double(z), -z.im)};
  const number<T> below = sqrt<T>({1 - z.re, -z.im}), above = sqrt<T>({1 + z.re, z.im});
  return {z.re == 0 ? right_angle<T> : 2 * std::atan2(below.re, above.re),
          std::copysign(std::asinh(product(conjugate(above), below).im), -z.im)};
}

template <class T> number<T> acosh(number<T> z) {
  const number<T> turned = acos(z);
  return {std::fabs(turned.im), std::isnan(z.im) ? turned.re : std::copysign(turned.re, z.im)};
}

template <class T> number<T> atanh(number<T> z) {
  const T x = std::fabs(z.re), gap = 1 - x;
  if (is_far(z)) {
    const T half_size = std::hypot(z.re / 2, z.im / 2);
    return {is_infinite(z) ? std::copysign(T(0), z.re) : z.re / half_size / half_size / 4,
            std::isnan(half_size) || std::isnan(z.im) ? not_a_number<T>
                                                      : std::copysign(right_angle<T>, z.im)};
  }
  // Beside the poles at 1 and -1, the square of the distance would underflow.
  const T size = gap == 0 && std::fabs(z.im) < epsilon<T>
                     ? (std::numbers::ln2_v<T> - std::log(std::fabs(z.im))) / 2
                 : x == 0 ? 0
                          : std::log1p(4 * x / (gap * gap + z.im * z.im)) / 4;
  return {std::copysign(size, z.re), std::atan2(2 * z.im, gap * (1 + x) - z.im * z.im) / 2};
}

template <class T> number<T> sin(number<T> z) { return over_i(sinh(times_i(z))); }
template <class T> number<T> cos(number<T> z) { return cosh(times_i(z)); }
template <class T> number<T> tan(number<T> z) { return over_i(tanh(times_i(z))); }
template <class T> number<T> asinh(number<T> z) { return over_i(asin(times_i(z))); }
template <class T> number<T> atan(number<T> z) { return over_i(atanh(times_i(z))); }
template <class T> T abs(number<T> z) { return std::hypot(z.re, z.im); }
template <class T> T arg(number<T> z) { return std::atan2(z.im, z.re); }

template <class T> number<T> proj(number<T> z) {
  return is_infinite(z) ? number<T>{infinity<T>, std::copysign(T(0), z.im)} : z;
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
