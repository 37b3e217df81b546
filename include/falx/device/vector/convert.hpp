// Conversion of one number to another type under a rounding mode.
#pragma once

#include <falx/device/basics/bit_cast.hpp>
#include <falx/device/numbers/half.hpp>
#include <falx/device/vector/fwd.hpp>
#include <falx/primitives/libm.hpp>

#include <limits>

namespace sycl {
enum class rounding_mode { automatic, rte, rtz, rtp, rtn };
} // namespace sycl

namespace falx::detail {

/// The type in which to compute with a floating-point `T`.
template <class T> using wide_t = std::conditional_t<std::is_same_v<T, double>, double, float>;

template <sycl::rounding_mode Mode, class T> FALX_HD T round_to_integer(T x) {
  if constexpr (Mode == sycl::rounding_mode::rtz)
    return x; // The cast that follows truncates.
  else if constexpr (Mode == sycl::rounding_mode::rtp)
    return primitive::libm::ceil(x);
  else if constexpr (Mode == sycl::rounding_mode::rtn)
    return primitive::libm::floor(x);
  else
    return primitive::libm::rint(x);
}

/// The sign of `rounded - exact`, found without rounding again; 0 for NaN.
template <class To, class From> FALX_HD int rounding_direction(To rounded, From exact) {
  if constexpr (std::is_integral_v<From>) {
    using limits = std::numeric_limits<From>;
    const wide_t<To> wide = rounded;
    constexpr From highest_bit = limits::max() / 2 + 1;
    if (wide >= 2 * static_cast<wide_t<To>>(highest_bit))
      return 1;
    if (wide < static_cast<wide_t<To>>(limits::min()))
      return -1;
    return (static_cast<From>(wide) > exact) - (static_cast<From>(wide) < exact);
  } else {
    return (rounded > exact) - (rounded < exact);
  }
}

/// The floating-point number `steps` further from zero than `x`.
template <class T> FALX_HD T step_magnitude(T x, int steps) {
  return sycl::bit_cast<T>(static_cast<bits_t<T>>(sycl::bit_cast<bits_t<T>>(x) + steps));
}

/// Rounds to nearest, and steps back if that went the wrong way.
template <class To, sycl::rounding_mode Mode, class From> FALX_HD To round_directed(From x) {
  const auto nearest = static_cast<To>(x);
  const bool negative = sycl::bit_cast<signed_of_size<sizeof(To)>>(nearest) < 0;
  const bool up = Mode == sycl::rounding_mode::rtp || (Mode == sycl::rounding_mode::rtz && negative);
  if (detail::rounding_direction(nearest, x) != (up ? -1 : 1))
    return nearest;
  return detail::step_magnitude(nearest, up == negative ? -1 : 1);
}

/// The automatic mode is to nearest even wherever there is anything to round.
template <class To, sycl::rounding_mode Mode, class From> FALX_HD To convert(From x) {
  constexpr bool directed = Mode != sycl::rounding_mode::automatic && Mode != sycl::rounding_mode::rte;
  if constexpr (std::is_same_v<From, std::byte>)
    return detail::convert<To, Mode>(static_cast<unsigned char>(x));
  else if constexpr (std::is_same_v<To, std::byte>)
    return static_cast<To>(detail::convert<unsigned char, Mode>(x));
  else if constexpr (std::is_same_v<To, bool> && is_floating_v<From> && Mode == sycl::rounding_mode::rtz)
    return primitive::libm::trunc(static_cast<wide_t<From>>(x)) != 0;
  else if constexpr (std::is_integral_v<To> && is_floating_v<From>)
    return static_cast<To>(detail::round_to_integer<Mode, wide_t<From>>(x));
  else if constexpr (is_floating_v<To> && directed && !std::is_same_v<From, bool>)
    return detail::round_directed<To, Mode>(x);
  else
    return static_cast<To>(x);
}

} // namespace falx::detail
