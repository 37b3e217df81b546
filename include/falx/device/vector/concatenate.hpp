// What `vec` and `marray` share to be built from parts, and to stand for their only element.
#pragma once

#include <falx/device/vector/fwd.hpp>

namespace falx::detail {

/// How many elements of type `T` a constructor takes from a `Part`; 0 if it is unfit.
template <class T, class Part> constexpr std::size_t elements_in() {
  if constexpr (is_vector_v<Part> && std::is_same_v<element_t<vector_t<Part>>, T>)
    return shape<vector_t<Part>>::size;
  else
    return std::is_convertible_v<const Part &, T> ? 1 : 0;
}

template <class T, std::size_t N, class... Parts>
inline constexpr bool parts_fill =
    ((elements_in<T, Parts>() != 0) && ...) && (elements_in<T, Parts>() + ... + 0) == N;

/// Returns the end of what it wrote.
template <class T, class Part> FALX_HD constexpr T *append(T *out, const Part &part) {
  constexpr std::size_t count = elements_in<T, Part>();
  if constexpr (is_vector_v<Part> && std::is_same_v<element_t<vector_t<Part>>, T>)
    detail::each_index<count>([&](std::size_t i) { out[i] = part[i]; });
  else
    *out = static_cast<T>(part);
  return out + count;
}

template <class T, class... Parts> FALX_HD constexpr void concatenate(T *out, const Parts &...parts) {
  ((out = detail::append(out, parts)), ...);
}

namespace vector {

/// A base for `Self`, which evaluates to `Value`.
template <class Self, class Value, bool = shape<Value>::size == 1>
struct conversions : evaluates_to<Value> {};

template <class Self, class Value> struct conversions<Self, Value, true> : evaluates_to<Value> {
  FALX_HD constexpr operator element_t<Value>() const { return static_cast<const Self &>(*this)[0]; }

  /// Classes are left to their constructors, with which this would be ambiguous.
  template <class U, class T = element_t<Value>,
            class = std::enable_if_t<!std::is_same_v<U, T> && !std::is_class_v<U>>,
            class = decltype(static_cast<U>(std::declval<T>()))>
  FALX_HD constexpr explicit operator U() const {
    return static_cast<U>(static_cast<const Self &>(*this)[0]);
  }
};

} // namespace vector
} // namespace falx::detail
