// The relational functions.
#pragma once

#include <falx/device/builtins/lift.hpp>
#include <falx/device/builtins/scalar_math.hpp>

namespace falx::detail::scalar {

template <class T> FALX_HD bool islessgreater(T x, T y) { return x < y || x > y; }

/// A Boolean is itself; of an integer, the highest bit counts.
template <class T> FALX_HD bool is_set(T x) {
  if constexpr (std::is_same_v<T, bool>)
    return x;
  else
    return scalar::signbit(x);
}

template <class T> FALX_HD T bitselect(T a, T b, T mask) {
  const auto bits = [](T x) { return sycl::bit_cast<bits_t<T>>(x); };
  return sycl::bit_cast<T>(static_cast<bits_t<T>>((bits(a) & ~bits(mask)) | (bits(b) & bits(mask))));
}

} // namespace falx::detail::scalar

namespace falx::detail::builtin {

/// What `any` and `all` return: int for a `vec`, whose truth values are integers.
template <class V>
using verdict_t =
    std::enable_if_t<std::is_integral_v<element_t<V>>,
                     std::conditional_t<std::is_same_v<element_t<truth_t<V>>, bool>, bool, int>>;

template <class V> FALX_HD std::size_t count_set(V value) {
  if constexpr (is_vector_v<V>) {
    std::size_t count = 0;
    detail::each_index<V::size()>([&](std::size_t i) { count += scalar::is_set(value[i]); });
    return count;
  } else {
    return scalar::is_set(value);
  }
}

/// Whether a `Condition` can select from a `V`.
template <class Condition, class V, class C = argument_t<Condition>>
inline constexpr bool selects =
    is_vector_v<V> ? std::is_same_v<truth_t<C>, truth_t<V>> && std::is_integral_v<element_t<C>>
                   : !is_vector_v<C>;

} // namespace falx::detail::builtin

namespace sycl {

#define FALX_RELATION(name, arity, ...)                                                                      \
  template <class... A,                                                                                      \
            class V = falx::detail::builtin::operand<falx::detail::builtin::floating, arity, A...>>          \
  FALX_HD falx::detail::truth_t<V> name(A... arguments) {                                                    \
    using namespace falx::detail;                                                                            \
    return builtin::apply<truth_t<V>>(                                                                       \
        [](auto... x) { return truth_value<element_t<truth_t<V>>>(__VA_ARGS__); },                           \
        builtin::as<V>(arguments)...);                                                                       \
  }
FALX_RELATION(isequal, 2, elementwise::equal()(x...))
FALX_RELATION(isnotequal, 2, elementwise::unequal()(x...))
FALX_RELATION(isgreater, 2, elementwise::greater()(x...))
FALX_RELATION(isgreaterequal, 2, elementwise::at_least()(x...))
FALX_RELATION(isless, 2, elementwise::less()(x...))
FALX_RELATION(islessequal, 2, elementwise::at_most()(x...))
FALX_RELATION(islessgreater, 2, scalar::islessgreater(x...))
FALX_RELATION(isordered, 2, (!scalar::isnan(x) && ...))
FALX_RELATION(isunordered, 2, (scalar::isnan(x) || ...))
FALX_RELATION(isfinite, 1, scalar::isfinite(x...))
FALX_RELATION(isinf, 1, scalar::isinf(x...))
FALX_RELATION(isnan, 1, scalar::isnan(x...))
FALX_RELATION(isnormal, 1, scalar::isnormal(x...))
FALX_RELATION(signbit, 1, scalar::signbit(x...))
#undef FALX_RELATION

template <class A, class V = falx::detail::builtin::argument_t<A>>
FALX_HD falx::detail::builtin::verdict_t<V> any(A argument) {
  return falx::detail::builtin::count_set(falx::detail::builtin::as<V>(argument)) != 0;
}

template <class A, class V = falx::detail::builtin::argument_t<A>>
FALX_HD falx::detail::builtin::verdict_t<V> all(A argument) {
  return falx::detail::builtin::count_set(falx::detail::builtin::as<V>(argument)) ==
         falx::detail::shape<V>::size;
}

FALX_BUILTIN(bitselect, numeric, 3, scalar::bitselect(x...))

/// Only in a `vec` is it the highest bit of the condition that counts.
template <class A, class B, class Condition,
          class V = falx::detail::builtin::numeric<falx::detail::builtin::common_t<A, B>>,
          class = std::enable_if_t<falx::detail::builtin::selects<Condition, V>>>
FALX_HD V select(A if_clear, B if_set, Condition condition) {
  using namespace falx::detail;
  return builtin::apply<V>(
      [](auto a, auto b, auto c) { return scalar::is_set(c) ? b : a; }, builtin::as<V>(if_clear),
      builtin::as<V>(if_set),
      builtin::apply<truth_t<V>>([](auto c) { return c; },
                                 builtin::as<builtin::argument_t<Condition>>(condition)));
}

} // namespace sycl
