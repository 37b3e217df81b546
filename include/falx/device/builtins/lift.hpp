// Lifts a scalar function to a built-in that takes scalars, `vec`, swizzles and `marray`.
//
// Most built-ins are a single variadic template. That is the cheapest thing to parse, and it loses a tie in
// overload resolution to any other function, so `using namespace sycl` never makes a call of <cmath>'s or the
// user's functions ambiguous. It accepts a little more than SYCL asks: a scalar may stand for a vector in any
// position, and scalars of different types are converted as in arithmetic, except where that could capture a
// call of a program's own `mix` or `rotate` on integers.
#pragma once

#include <falx/device/numbers/half.hpp>
#include <falx/device/vector/marray.hpp>
#include <falx/device/vector/vec.hpp>

namespace falx::detail::builtin {

// Classes and enumerations count as the number that they convert to.
sycl::half as_number(sycl::half);
template <class Narrow> float as_number(const narrow::operators<Narrow> &);
float as_number(float);
double as_number(double);
double as_number(long double);
int as_number(int);
unsigned as_number(unsigned);
long as_number(long);
unsigned long as_number(unsigned long);

/// A scalar type, a `vec` or an `marray`; absent if a `T` is no argument for a built-in.
template <class T, class = void> struct argument {};
template <class T> struct argument<T, std::enable_if_t<std::is_integral_v<T>>> {
  using type = T;
};
template <class T> struct argument<T, std::enable_if_t<is_vector_v<T>>> {
  using type = vector_t<T>;
};
template <class T>
struct argument<T, std::enable_if_t<!std::is_integral_v<T> && !is_vector_v<T>,
                                    decltype((void)builtin::as_number(std::declval<T &>()))>> {
  using type = decltype(builtin::as_number(std::declval<T &>()));
};
template <class T> using argument_t = typename argument<T>::type;

/// The type that all of `T...` become; absent if they are different vectors.
template <class... T> struct common {};
template <class T> struct common<T> {
  using type = T;
};
template <class A, class B, class... Rest>
struct common<A, B, Rest...>
    : std::conditional_t<
          std::is_same_v<A, B> || (is_vector_v<A> && !is_vector_v<B>), common<A, Rest...>,
          std::conditional_t<
              is_vector_v<B>, std::conditional_t<is_vector_v<A>, common<>, common<B, Rest...>>,
              common<decltype(std::declval<element_t<A>>() + std::declval<element_t<B>>()), Rest...>>> {};
template <class... A> using common_t = typename common<argument_t<A>...>::type;

// The domains of built-ins. Each maps the common type of the arguments to the type in which to compute.
// `Mixed` says that they are scalars of more than one type.

template <class V, bool Mixed = false> using real = std::enable_if_t<is_floating_v<element_t<V>>, V>;
/// As in <cmath>, integers count as double.
template <class V, bool Mixed = false>
using floating = real<std::conditional_t<std::is_integral_v<V>, double, V>>;
template <class V, bool Mixed = false>
using single = std::enable_if_t<std::is_same_v<element_t<V>, float> || !is_vector_v<V>, rebind_t<V, float>>;
template <class V, bool Mixed = false>
using integer =
    std::enable_if_t<!Mixed && std::is_integral_v<element_t<V>> && !std::is_same_v<element_t<V>, bool>, V>;
template <class V, bool Mixed = false>
using numeric = std::enable_if_t<std::is_integral_v<element_t<V>> || is_floating_v<element_t<V>>, V>;

template <class V, class... A>
inline constexpr bool mixed = !is_vector_v<V> && (!std::is_same_v<V, A> || ...);

/// The type in which a built-in of `Arity` arguments computes.
template <template <class, bool> class Domain, std::size_t Arity, class... A>
using operand =
    std::enable_if_t<sizeof...(A) == Arity, Domain<common_t<A...>, mixed<common_t<A...>, argument_t<A>...>>>;

template <class V, class T> FALX_HD constexpr V as(T &value) {
  if constexpr (is_vector_v<V>)
    return detail::spread<V>(value);
  else
    return static_cast<V>(static_cast<argument_t<T>>(value));
}

/// Calls `f` on scalars, or on each element of vectors.
template <class Result, class F, class... V> FALX_HD constexpr Result apply(F f, V... values) {
  if constexpr (is_vector_v<Result>)
    return detail::map<Result>(f, values...);
  else
    return static_cast<Result>(f(values...));
}

/// Half computes as float.
template <class T> FALX_HD constexpr auto widen(T x) {
  return static_cast<std::conditional_t<std::is_same_v<T, sycl::half>, float, T>>(x);
}

} // namespace falx::detail::builtin

/// Defines `name`, whose arguments and result have one type, from an expression in the pack of scalars `x`.
#define FALX_BUILTIN(name, domain, arity, ...)                                                               \
  template <class... A,                                                                                      \
            class V = falx::detail::builtin::operand<falx::detail::builtin::domain, arity, A...>>            \
  FALX_HD V name(A... arguments) {                                                                           \
    using namespace falx::detail;                                                                            \
    return builtin::apply<V>([](auto... x) { return __VA_ARGS__; }, builtin::as<V>(arguments)...);           \
  }
