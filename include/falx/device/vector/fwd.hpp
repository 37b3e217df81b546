// What generic code needs to treat scalars, `vec`, swizzles and `marray` alike.
#pragma once

#include <falx/abi/config.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace sycl {
template <class T, int N> class vec;
template <class T, std::size_t N> class marray;
} // namespace sycl

namespace falx::detail {

/// Argument-dependent lookup searches this namespace for every vector, so it has only classes and operators.
namespace vector {
/// The base of all that evaluates to `Value`, which is a `vec` or an `marray`.
template <class Value> struct evaluates_to {};
template <class Vec, int... Indices> class swizzle_view;
} // namespace vector

template <class Value> Value evaluate(const volatile vector::evaluates_to<Value> *);
void evaluate(...);

/// The `vec` or `marray` that a `T` evaluates to, or void.
template <class T> using vector_t = decltype(detail::evaluate(static_cast<std::add_pointer_t<T>>(nullptr)));
template <class T> inline constexpr bool is_vector_v = !std::is_void_v<vector_t<T>>;

template <std::size_t Bytes>
using signed_of_size = std::conditional_t<
    Bytes == 1, std::int8_t,
    std::conditional_t<Bytes == 2, std::int16_t, std::conditional_t<Bytes == 4, std::int32_t, std::int64_t>>>;
template <class T> using bits_t = std::make_unsigned_t<signed_of_size<sizeof(T)>>;

/// Describes a scalar, a `vec` or an `marray`: `with` has other elements, and `truth` holds comparisons.
template <class T> struct shape {
  using element = T;
  template <class U> using with = U;
  using truth = bool;
  static constexpr std::size_t size = 1;
};
template <class T, int N> struct shape<sycl::vec<T, N>> {
  using element = T;
  template <class U> using with = sycl::vec<U, N>;
  using truth = with<signed_of_size<sizeof(T)>>;
  static constexpr std::size_t size = N;
};
template <class T, std::size_t N> struct shape<sycl::marray<T, N>> {
  using element = T;
  template <class U> using with = sycl::marray<U, N>;
  using truth = with<bool>;
  static constexpr std::size_t size = N;
};

template <class T> using element_t = typename shape<T>::element;
template <class T> using truth_t = typename shape<T>::truth;
template <class T, class Element> using rebind_t = typename shape<T>::template with<Element>;

/// An element of a `truth_t`: true is -1 in a `vec`.
template <class T> FALX_HD constexpr T truth_value(bool value) { return static_cast<T>(value ? -1 : 0); }

template <class F, std::size_t... I> FALX_HD constexpr void each_of(F &visit, std::index_sequence<I...>) {
  (visit(I), ...);
}

/// Calls `visit` with each index below `N`. Short vectors get no loop, so that they are in registers before
/// any optimisation that depends on it.
template <std::size_t N, class F> FALX_HD constexpr void each_index(F visit) {
  if constexpr (N <= 16) {
    detail::each_of(visit, std::make_index_sequence<N>());
  } else {
    for (std::size_t i = 0; i < N; ++i)
      visit(i);
  }
}

/// The conditional operator, element by element if the condition is a vector.
template <class Condition, class T>
FALX_HD constexpr T choose(const Condition &condition, const T &if_true, const T &if_false) {
  if constexpr (is_vector_v<Condition>) {
    T result{};
    detail::each_index<T::size()>(
        [&](std::size_t i) { result[i] = condition[i] ? if_true[i] : if_false[i]; });
    return result;
  } else {
    return condition ? if_true : if_false;
  }
}

} // namespace falx::detail

// clang-format off
/// The names from which the aliases of `vec` and `marray` are made, with their element types.
#define FALX_ELEMENT_NAMES(X) \
  X(char, std::int8_t) X(uchar, std::uint8_t) X(short, std::int16_t) X(ushort, std::uint16_t) \
  X(int, std::int32_t) X(uint, std::uint32_t) X(long, std::int64_t) X(ulong, std::uint64_t) \
  X(half, half) X(float, float) X(double, double)
// clang-format on
