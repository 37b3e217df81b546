// Tools for math functions that the vectoriser widens: straight-line scalar code without tables.
//
// Both arms of a conditional expression are computed beforehand, so that it becomes a select. Integers have
// the width of the floating-point type, and only such operations as AVX2 has for that width.
#pragma once

#include "coefficients.hpp"

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

/// Exports a template under the names that the plugin asks for.
#define FALX_EXPORT_MATH(name, parameters, ...)                                                              \
  extern "C" [[gnu::flatten]] float falx_##name##_f32 parameters(float) { return __VA_ARGS__; }              \
  extern "C" [[gnu::flatten]] double falx_##name##_f64 parameters(double) { return __VA_ARGS__; }
#define FALX_X(T) (T x)
#define FALX_XY(T) (T x, T y)
#define FALX_UNARY(name) FALX_EXPORT_MATH(name, FALX_X, falx::cpu_math::name(x))
#define FALX_BINARY(name) FALX_EXPORT_MATH(name, FALX_XY, falx::cpu_math::name(x, y))

/// Declares the C library's function as `libm::name`, without the attributes that would let it be speculated.
#define FALX_FROM_LIBM(name, parameters)                                                                     \
  namespace falx::cpu_math::libm {                                                                           \
  [[gnu::const]] float name parameters(float) noexcept asm(#name "f");                                       \
  [[gnu::const]] double name parameters(double) noexcept asm(#name);                                         \
  }

namespace falx::cpu_math {

template <class T> constexpr bool is_float = std::is_same_v<T, float>;
template <class T> using bits_t = std::conditional_t<is_float<T>, std::uint32_t, std::uint64_t>;

template <class T> constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;
template <class T> constexpr int bias = std::numeric_limits<T>::max_exponent - 1;
template <class T> constexpr T infinity = std::numeric_limits<T>::infinity();
template <class T> constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();
template <class T> constexpr bits_t<T> sign_bit = bits_t<T>{1} << (8 * sizeof(T) - 1);

template <class T> constexpr bits_t<T> to_bits(T x) { return __builtin_bit_cast(bits_t<T>, x); }
template <class T> constexpr T from_bits(bits_t<T> bits) { return __builtin_bit_cast(T, bits); }
template <class T> constexpr T two_to(int n) {
  return from_bits<T>(bits_t<T>(bias<T> + n) << fraction_bits<T>);
}

template <class T> T fma(T a, std::type_identity_t<T> b, std::type_identity_t<T> c) {
  return __builtin_elementwise_fma(a, b, c);
}
template <class T> T abs(T x) { return __builtin_elementwise_abs(x); }
template <class T> T sqrt(T x) { return __builtin_elementwise_sqrt(x); }
template <class T> T trunc(T x) { return __builtin_elementwise_trunc(x); }
template <class T> T copysign(T x, T sign) { return __builtin_elementwise_copysign(x, sign); }
template <class T> T choose(bool condition, T if_true, std::type_identity_t<T> if_false) {
  return condition ? if_true : if_false;
}

/// Unlike `&&`, this has no branch around a costly second operand.
constexpr bool both(bool a, bool b) { return a && b; }

/// The only branch there is. The vectoriser skips `fallback` when no lane needs it.
template <class T, class Fallback> T unless(bool rare, T usual, Fallback fallback) {
  if (rare) [[unlikely]]
    return fallback();
  return usual;
}

/// Negates `x` if `sign` has its highest bit set.
template <class T> T flip(T x, bits_t<T> sign) { return from_bits<T>(to_bits(x) ^ (sign & sign_bit<T>)); }

// These keep a NaN in `x`.
template <class T> T at_most(T x, std::type_identity_t<T> limit) { return choose(limit < x, limit, x); }
template <class T> T at_least(T x, std::type_identity_t<T> limit) { return choose(limit > x, limit, x); }

/// An integer, and its lowest bits in two's complement.
template <class T> struct whole {
  T value;
  bits_t<T> low_bits;
};

/// Rounds a product to an integer, by adding a number so large that no fraction is left.
template <class T> whole<T> round_product(T x, std::type_identity_t<T> factor) {
  constexpr T shifter = T(1.5) * two_to<T>(fraction_bits<T>);
  const T shifted = fma(x, factor, shifter);
  return {shifted - shifter, to_bits(shifted)};
}

/// An unevaluated sum, in which `low` is much the smaller.
template <class T> struct twofold {
  T high, low;
};

template <class T> twofold<T> exact_product(T a, T b) { return {a * b, fma(a, b, -(a * b))}; }
template <class T> twofold<T> exact_sum(T larger, T smaller) {
  return {larger + smaller, smaller - ((larger + smaller) - larger)};
}

/// Horner's rule on every `Step`th coefficient from `First`.
template <std::size_t First, std::size_t Step, class T, std::size_t N> T horner(T x, const T (&terms)[N]) {
  if constexpr (First + Step >= N)
    return terms[First];
  else
    return fma(horner<First + Step, Step>(x, terms), x, terms[First]);
}

/// Long polynomials are split into even and odd terms, which halves their latency.
template <class T, std::size_t N> T polynomial(T x, const T (&terms)[N]) {
  if constexpr (N <= 8)
    return horner<0, 1>(x, terms);
  else
    return fma(fma(horner<2, 2>(x * x, terms), x, horner<1, 2>(x * x, terms)), x, terms[0]);
}

/// A positive finite number as 2^exponent (1 + fraction), with 1 + fraction between sqrt(1/2) and sqrt(2).
template <class T> struct decomposed {
  T exponent, fraction;
};

template <class T> decomposed<T> decompose(T x) {
  constexpr T unit = two_to<T>(fraction_bits<T>);
  constexpr bits_t<T> lowest = to_bits(T(0.70710678118654752));
  constexpr bits_t<T> fraction_mask = (bits_t<T>{1} << fraction_bits<T>)-1;
  const bool subnormal = x < std::numeric_limits<T>::min();
  const bits_t<T> bits = to_bits(choose(subnormal, x * unit, x)) + (to_bits(T(1)) - lowest);
  const T offset = choose(subnormal, unit + bias<T> + fraction_bits<T>, unit + bias<T>);
  return {from_bits<T>(bits >> fraction_bits<T> | to_bits(unit)) - offset,
          from_bits<T>((bits & fraction_mask) + lowest) - 1};
}

} // namespace falx::cpu_math
