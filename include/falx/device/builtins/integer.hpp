// The integer functions. `abs`, `min`, `max` and `clamp` also take floating point, and are in common.hpp.
#pragma once

#include <falx/device/builtins/lift.hpp>

#include <limits>

namespace falx::detail::scalar {

__extension__ using int128 = __int128;
__extension__ using uint128 = unsigned __int128;

template <class T> inline constexpr int width = 8 * sizeof(T);

/// An integer of twice the size of `T`, and as signed.
template <class T>
using double_width_t = std::conditional_t<
    std::is_signed_v<T>, std::conditional_t<sizeof(T) == 8, int128, signed_of_size<2 * sizeof(T)>>,
    std::conditional_t<sizeof(T) == 8, uint128, std::make_unsigned_t<signed_of_size<2 * sizeof(T)>>>>;

/// The bits of `x` in a type that is not promoted, so that arithmetic on it wraps.
template <class T> FALX_HD constexpr auto wrapping(T x) {
  return static_cast<std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>>(
      static_cast<bits_t<T>>(x));
}

template <class T> FALX_HD constexpr auto abs_diff(T x, T y) {
  return x < y ? wrapping(y) - wrapping(x) : wrapping(x) - wrapping(y);
}

template <class T> FALX_HD constexpr T add_sat(T x, T y) {
  constexpr T lowest = std::numeric_limits<T>::min();
  constexpr T highest = std::numeric_limits<T>::max();
  const auto sum = static_cast<T>(wrapping(x) + wrapping(y));
  return y > 0 ? (sum < x ? highest : sum) : (sum > x ? lowest : sum);
}

template <class T> FALX_HD constexpr T sub_sat(T x, T y) {
  constexpr T lowest = std::numeric_limits<T>::min();
  constexpr T highest = std::numeric_limits<T>::max();
  const auto difference = static_cast<T>(wrapping(x) - wrapping(y));
  return y > 0 ? (difference > x ? lowest : difference) : (difference < x ? highest : difference);
}

template <class T> FALX_HD constexpr auto hadd(T x, T y) { return (x & y) + ((x ^ y) >> 1); }
template <class T> FALX_HD constexpr auto rhadd(T x, T y) { return (x | y) - ((x ^ y) >> 1); }

template <class T> FALX_HD constexpr T mul_hi(T x, T y) {
  return static_cast<T>(static_cast<double_width_t<T>>(x) * y >> width<T>);
}
template <class T> FALX_HD constexpr auto mad_hi(T a, T b, T c) {
  return wrapping(mul_hi(a, b)) + wrapping(c);
}

template <class T> FALX_HD constexpr T mad_sat(T a, T b, T c) {
  constexpr double_width_t<T> lowest = std::numeric_limits<T>::min();
  constexpr double_width_t<T> highest = std::numeric_limits<T>::max();
  const auto exact = static_cast<double_width_t<T>>(static_cast<double_width_t<T>>(a) * b + c);
  return static_cast<T>(exact <= lowest ? lowest : exact > highest ? highest : exact);
}

/// A full product costs no more than one of 24 bits on any device that Falx supports.
template <class T> FALX_HD constexpr auto mad24(T a, T b, T c = 0) {
  return wrapping(a) * wrapping(b) + wrapping(c);
}

template <class T> FALX_HD constexpr auto rotate(T x, T count) {
  constexpr unsigned mask = width<T> - 1;
  return wrapping(x) << (wrapping(count) & mask) | wrapping(x) >> (-wrapping(count) & mask);
}

template <class T> FALX_HD int clz(T x) {
  if (x == 0)
    return width<T>;
  return sizeof(T) == 8 ? __builtin_clzll(wrapping(x))
                        : __builtin_clz(static_cast<unsigned>(wrapping(x))) - (32 - width<T>);
}
template <class T> FALX_HD int popcount(T x) {
  return sizeof(T) == 8 ? __builtin_popcountll(wrapping(x))
                        : __builtin_popcount(static_cast<unsigned>(wrapping(x)));
}
/// nvcc has no builtin for it on the device, and LLVM recognises this form.
template <class T> FALX_HD int ctz(T x) {
  return popcount(static_cast<std::make_unsigned_t<T>>(~wrapping(x) & (wrapping(x) - 1)));
}

} // namespace falx::detail::scalar

namespace sycl {

#define FALX_INTEGER(name, arity) FALX_BUILTIN(name, integer, arity, scalar::name(x...))
// clang-format off
FALX_INTEGER(clz, 1)      FALX_INTEGER(ctz, 1)     FALX_INTEGER(popcount, 1)
FALX_INTEGER(abs_diff, 2) FALX_INTEGER(add_sat, 2) FALX_INTEGER(sub_sat, 2) FALX_INTEGER(rotate, 2)
FALX_INTEGER(hadd, 2)     FALX_INTEGER(rhadd, 2)   FALX_INTEGER(mul_hi, 2)
FALX_INTEGER(mad_hi, 3)   FALX_INTEGER(mad_sat, 3) FALX_INTEGER(mad24, 3)
// clang-format on
#undef FALX_INTEGER
            FALX_BUILTIN(mul24, integer, 2, scalar::mad24(x...))

                template <class High, class Low,
                          class V = falx::detail::builtin::integer<falx::detail::builtin::argument_t<High>>,
                          class T = falx::detail::element_t<V>,
                          class Lows = falx::detail::rebind_t<V, falx::detail::bits_t<T>>,
                          class = std::enable_if_t < sizeof(T) < 8 &&
                                  std::is_same_v<falx::detail::builtin::argument_t<Low>, Lows>>
                ,
    class Result = falx::detail::rebind_t < V,
          falx::detail::scalar::double_width_t < T >>> FALX_HD Result upsample(High high, Low low) {
  using namespace falx::detail;
  return builtin::apply<Result>(
      [](T upper, bits_t<T> lower) {
        return bits_t<element_t<Result>>{static_cast<bits_t<T>>(upper)} << scalar::width<T> | lower;
      },
      builtin::as<V>(high), builtin::as<Lows>(low));
}

} // namespace sycl
