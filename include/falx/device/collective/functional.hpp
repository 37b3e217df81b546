// The function objects of reductions and group algorithms, and their identities.
#pragma once

#include <falx/device/numbers/half.hpp>
#include <falx/device/vector/fwd.hpp>

#include <functional>
#include <limits>
#include <type_traits>
#include <utility>

namespace sycl {

#define FALX_FUNCTION_OBJECT(name, op)                                                                       \
  template <class T = void> struct name {                                                                    \
    FALX_HD constexpr T operator()(const T &x, const T &y) const { return x op y; }                          \
  };                                                                                                         \
  template <> struct name<void> {                                                                            \
    using is_transparent = void;                                                                             \
    template <class T, class U>                                                                              \
    FALX_HD constexpr auto operator()(T &&x, U &&y) const                                                    \
        -> decltype(static_cast<T &&>(x) op static_cast<U &&>(y)) {                                          \
      return static_cast<T &&>(x) op static_cast<U &&>(y);                                                   \
    }                                                                                                        \
  };
FALX_FUNCTION_OBJECT(plus, +)
FALX_FUNCTION_OBJECT(multiplies, *)
FALX_FUNCTION_OBJECT(bit_and, &)
FALX_FUNCTION_OBJECT(bit_or, |)
FALX_FUNCTION_OBJECT(bit_xor, ^)
FALX_FUNCTION_OBJECT(logical_and, &&)
FALX_FUNCTION_OBJECT(logical_or, ||)
#undef FALX_FUNCTION_OBJECT

#define FALX_CHOOSER(name, second_wins)                                                                      \
  template <class T = void> struct name {                                                                    \
    FALX_HD constexpr T operator()(const T &x, const T &y) const {                                           \
      return falx::detail::choose(second_wins, y, x);                                                        \
    }                                                                                                        \
  };                                                                                                         \
  template <> struct name<void> {                                                                            \
    using is_transparent = void;                                                                             \
    template <class T, class U>                                                                              \
    FALX_HD constexpr std::common_type_t<T, U> operator()(const T &x, const U &y) const {                    \
      return name<std::common_type_t<T, U>>()(x, y);                                                         \
    }                                                                                                        \
  };
FALX_CHOOSER(minimum, y < x)
FALX_CHOOSER(maximum, x < y)
#undef FALX_CHOOSER

} // namespace sycl

namespace falx::detail {

enum class combiner {
  unknown,
  plus,
  multiplies,
  bit_and,
  bit_or,
  bit_xor,
  logical_and,
  logical_or,
  minimum,
  maximum
};

/// Which of the standard function objects `Op` is. Those of the standard library count too.
template <class Op> inline constexpr combiner combiner_of = combiner::unknown;
template <class Op> inline constexpr combiner combiner_of<const Op> = combiner_of<Op>;
template <class T> inline constexpr combiner combiner_of<sycl::minimum<T>> = combiner::minimum;
template <class T> inline constexpr combiner combiner_of<sycl::maximum<T>> = combiner::maximum;
#define FALX_COMBINER(name)                                                                                  \
  template <class T> inline constexpr combiner combiner_of<sycl::name<T>> = combiner::name;                  \
  template <class T> inline constexpr combiner combiner_of<std::name<T>> = combiner::name;
FALX_COMBINER(plus)
FALX_COMBINER(multiplies)
FALX_COMBINER(bit_and)
FALX_COMBINER(bit_or)
FALX_COMBINER(bit_xor)
FALX_COMBINER(logical_and)
FALX_COMBINER(logical_or)
#undef FALX_COMBINER

template <class T> constexpr bool has_identity(combiner op) {
  if (op == combiner::logical_and || op == combiner::logical_or)
    return std::is_same_v<T, bool>;
  if (op == combiner::bit_and || op == combiner::bit_or || op == combiner::bit_xor)
    return std::is_integral_v<T>;
  return op != combiner::unknown && (std::is_integral_v<T> || is_floating_v<T>);
}

template <class T> constexpr T identity(combiner op) {
  using limits = std::numeric_limits<T>;
  switch (op) {
  case combiner::multiplies:
  case combiner::logical_and:
    return T(1);
  case combiner::bit_and:
    return T(-1);
  case combiner::minimum:
    return limits::has_infinity ? limits::infinity() : limits::max();
  case combiner::maximum:
    return limits::has_infinity ? T(-limits::infinity()) : limits::lowest();
  default:
    return T(0);
  }
}

template <class Op, class T, bool = has_identity<element_t<T>>(combiner_of<Op>)> struct identity_member {};
template <class Op, class T> struct identity_member<Op, T, true> {
  static constexpr T value = T(identity<element_t<T>>(combiner_of<Op>));
};

} // namespace falx::detail

namespace sycl {

/// A `vec` or `marray` has the identity of its elements.
template <class Op, class T>
struct known_identity : falx::detail::identity_member<Op, std::remove_cv_t<T>> {};
template <class Op, class T>
struct has_known_identity
    : std::bool_constant<falx::detail::has_identity<falx::detail::element_t<std::remove_cv_t<T>>>(
          falx::detail::combiner_of<Op>)> {};

template <class Op, class T> inline constexpr T known_identity_v = known_identity<Op, T>::value;
template <class Op, class T> inline constexpr bool has_known_identity_v = has_known_identity<Op, T>::value;

} // namespace sycl
