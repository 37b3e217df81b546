// What `vec` and `marray` share to be built from parts, and to stand for their only element.
#pragma once

#include <falx/device/vector/fwd.hpp>

namespace falx::detail {

/// Whether `Part` is a vector of the same kind as `Whole`, with the same type of element.
template <class Whole, class Part> inline constexpr bool is_piece = false;
template <class T, int N, int M> inline constexpr bool is_piece<sycl::vec<T, N>, sycl::vec<T, M>> = true;
template <class T, std::size_t N, std::size_t M>
inline constexpr bool is_piece<sycl::marray<T, N>, sycl::marray<T, M>> = true;

/// How many elements a constructor of `Whole` takes from a `Part`; 0 if it is unfit.
template <class Whole, class Part> constexpr std::size_t elements_in() {
  if constexpr (is_piece<Whole, vector_t<Part>>)
    return shape<vector_t<Part>>::size;
  else
    return std::is_convertible_v<const Part &, element_t<Whole>> ? 1 : 0;
}

template <class Whole, class... Parts>
inline constexpr bool parts_fill = ((elements_in<Whole, Parts>() != 0) && ...) &&
                                   (elements_in<Whole, Parts>() + ... + 0) == shape<Whole>::size;

/// Returns the end of what it wrote.
template <class Whole, class T, class Part> FALX_HD constexpr T *append(T *out, const Part &part) {
  constexpr std::size_t count = elements_in<Whole, Part>();
  if constexpr (is_piece<Whole, vector_t<Part>>)
    detail::each_index<count>([&](std::size_t i) { out[i] = part[i]; });
  else
    *out = static_cast<T>(part);
  return out + count;
}

template <class Whole, class T, class... Parts>
FALX_HD constexpr void concatenate(T *out, const Parts &...parts) {
  ((out = detail::append<Whole>(out, parts)), ...);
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
