// The operators that the 16-bit floating-point classes share.
#pragma once

#include <falx/abi/config.hpp>

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <type_traits>
#include <typeindex> // The lightest header that declares std::hash.

namespace falx::detail::narrow {

/// Whether arithmetic of `Self` with float and double gives `Self` too.
template <class Self> inline constexpr bool absorbs = false;

/// A base for `Self`, which converts to and from float. As for a built-in type, arithmetic with itself or an
/// integer gives `Self`. Arithmetic with a wider type and all comparisons are the built-in operators, reached
/// through the conversion.
template <class Self> class operators {
  template <class T> static constexpr bool is_self = std::is_same_v<T, Self>;
  template <class T>
  static constexpr bool yields = absorbs<Self> ? std::is_arithmetic_v<T> : std::is_integral_v<T>;
  template <class A, class B>
  using result =
      std::enable_if_t<(is_self<A> && (is_self<B> || yields<B>)) || (yields<A> && is_self<B>), Self>;

#define FALX_ARITHMETIC(op)                                                                                  \
  template <class A, class B> FALX_HD friend constexpr result<A, B> operator op(A a, B b) noexcept {         \
    return Self(static_cast<float>(a) op static_cast<float>(b));                                             \
  }                                                                                                          \
  template <class B, class = std::enable_if_t<std::is_convertible_v<B, float>>>                              \
  FALX_HD friend constexpr Self &operator op## = (Self & a, B b) noexcept {                                  \
    return a = Self(a op b);                                                                                 \
  }
  FALX_ARITHMETIC(+)
  FALX_ARITHMETIC(-)
  FALX_ARITHMETIC(*)
  FALX_ARITHMETIC(/)
#undef FALX_ARITHMETIC

  FALX_HD friend constexpr Self operator+(Self a) noexcept { return a; }
  FALX_HD friend constexpr Self operator-(Self a) noexcept { return Self(-static_cast<float>(a)); }
  FALX_HD friend constexpr Self &operator++(Self &a) noexcept { return a += 1; }
  FALX_HD friend constexpr Self &operator--(Self &a) noexcept { return a -= 1; }
  FALX_HD friend constexpr Self operator++(Self &a, int) noexcept {
    const Self old = a;
    ++a;
    return old;
  }
  FALX_HD friend constexpr Self operator--(Self &a, int) noexcept {
    const Self old = a;
    --a;
    return old;
  }

  template <class Char, class Traits>
  friend std::basic_ostream<Char, Traits> &operator<<(std::basic_ostream<Char, Traits> &out, Self value) {
    return out << static_cast<float>(value);
  }
  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits> &operator>>(std::basic_istream<Char, Traits> &in, Self &value) {
    double read = 0;
    in >> read;
    value = Self(read);
    return in;
  }
};

template <class T> inline constexpr bool is_narrow_v = std::is_convertible_v<T *, const operators<T> *>;

/// Numbers convert implicitly, and other classes that convert to float explicitly.
template <class T> inline constexpr bool is_number_v = !std::is_class_v<T> || is_narrow_v<T>;
template <class T> using if_number = std::enable_if_t<is_number_v<T> && std::is_convertible_v<T, float>, int>;
template <class T>
using if_wrapper = std::enable_if_t<!is_number_v<T> && std::is_convertible_v<T, float>, int>;

struct hash {
  std::size_t operator()(float value) const noexcept {
    return value == 0 ? 0 : __builtin_bit_cast(std::uint32_t, value);
  }
};

} // namespace falx::detail::narrow
