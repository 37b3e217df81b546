// The trigonometric functions and their inverses.
#include "number.hpp"

FALX_FROM_LIBM(sin, FALX_X)
FALX_FROM_LIBM(cos, FALX_X)
FALX_FROM_LIBM(tan, FALX_X)

namespace falx::cpu_math {
namespace {

/// Beyond this, three parts of pi are too few.
template <class T> bool is_huge(T x) { return abs(x) > two_to<T>(is_float<T> ? 17 : 40); }

/// The sine and cosine of what is left of |x| after whole quarter turns. Functions of one argument share it
/// once they are inlined.
template <class T> struct quadrant {
  T sine, cosine;
  bits_t<T> turns;

  explicit quadrant(T x) {
    using c = coefficients<T>;
    const whole<T> k = round_product(abs(x), T(0.63661977236758134));
    const T r =
        fma(k.value, -c::half_pi[2], fma(k.value, -c::half_pi[1], fma(k.value, -c::half_pi[0], abs(x))));
    sine = fma(r * r * r, polynomial(r * r, c::sin), r);
    cosine = fma(r * r, polynomial(r * r, c::cos), 1);
    turns = k.low_bits;
  }

  bool odd() const { return (turns & 1) != 0; }
  /// The highest bit is set in the second half of each turn.
  static bits_t<T> half_turn(bits_t<T> quarters) { return quarters << (8 * sizeof(T) - 2); }
};

template <class T> T native_sin(T x) {
  const quadrant<T> q(x);
  return flip(choose(q.odd(), q.cosine, q.sine), q.half_turn(q.turns) ^ to_bits(x));
}

template <class T> T native_cos(T x) {
  const quadrant<T> q(x);
  return flip(choose(q.odd(), q.sine, q.cosine), q.half_turn(q.turns + 1));
}

template <class T> T native_tan(T x) {
  const quadrant<T> q(x);
  return flip(choose(q.odd(), -q.cosine, q.sine) / choose(q.odd(), q.sine, q.cosine), to_bits(x));
}

template <class T> T sin(T x) {
  return unless(is_huge(x), native_sin(x), [=] { return libm::sin(x); });
}
template <class T> T cos(T x) {
  return unless(is_huge(x), native_cos(x), [=] { return libm::cos(x); });
}
template <class T> T tan(T x) {
  return unless(is_huge(x), native_tan(x), [=] { return libm::tan(x); });
}

/// That many quarter turns, plus `angle`.
template <class T> T add_quarters(T quarters, T angle) {
  return fma(quarters, coefficients<T>::half_pi[0], fma(quarters, coefficients<T>::half_pi[1], angle));
}

template <class T> T atan2(T y, T x) {
  const bool steep = abs(y) > abs(x);
  const T ratio = choose(steep, abs(x), abs(y)) / choose(steep, abs(y), abs(x));
  // Two zeros or two infinities have no ratio.
  const T t = choose(abs(x) == abs(y), choose(y == 0, T(0), 1), ratio);
  const T angle = fma(t * t * t, polynomial(t * t, coefficients<T>::atan), t);
  const bool behind = (to_bits(x) & sign_bit<T>) != 0;
  const T quarters = choose(steep, T(1), choose(behind, T(2), 0));
  return copysign(add_quarters(quarters, choose(steep != behind, -angle, angle)), y);
}

template <class T> T atan(T x) { return atan2(x, T(1)); }

/// asin(|x|) up to 1/2, and half of acos(|x|) above it.
template <class T> T small_arc(T x) {
  const bool far = abs(x) > T(0.5);
  const T z = choose(far, fma(abs(x), -0.5, 0.5), x * x);
  const T s = choose(far, sqrt(z), abs(x));
  return fma(s * z, polynomial(z, coefficients<T>::asin), s);
}

template <class T> T asin(T x) {
  const T arc = small_arc(x);
  return copysign(choose(abs(x) > T(0.5), add_quarters(T(1), -2 * arc), arc), x);
}

template <class T> T acos(T x) {
  const bool far = abs(x) > T(0.5);
  const T arc = flip(small_arc(x), to_bits(x));
  return add_quarters(choose(far, choose(x < 0, T(2), 0), 1), choose(far, 2 * arc, -arc));
}

} // namespace
} // namespace falx::cpu_math

FALX_UNARY(sin)
FALX_UNARY(cos)
FALX_UNARY(tan)
FALX_UNARY(native_sin)
FALX_UNARY(native_cos)
FALX_UNARY(native_tan)
FALX_UNARY(asin)
FALX_UNARY(acos)
FALX_UNARY(atan)
FALX_BINARY(atan2)
