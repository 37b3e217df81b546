// sycl_ext_oneapi_bfloat16_math_functions. Each function computes in float and rounds.
#pragma once

#include <falx/device/builtins/math.hpp>
#include <falx/ext/oneapi/bfloat16.hpp>

namespace falx::detail::builtin {

/// bfloat16, or the vector of it that a `T` evaluates to.
template <class T, class V = std::conditional_t<is_vector_v<T>, vector_t<T>, T>>
using brain_operand = std::enable_if_t<std::is_same_v<element_t<V>, sycl::ext::oneapi::bfloat16>, V>;

} // namespace falx::detail::builtin

namespace sycl::ext::oneapi::experimental {

#define FALX_BFLOAT16(name, arity)                                                                           \
  template <class A, class... Rest, class V = falx::detail::builtin::brain_operand<A>,                       \
            std::enable_if_t<sizeof...(Rest) + 1 == arity && (std::is_convertible_v<Rest, V> && ...), int> = \
                0>                                                                                           \
  FALX_HD V name(A first, Rest... rest) {                                                                    \
    return falx::detail::builtin::apply<V>([](auto... x) { return sycl::name(static_cast<float>(x)...); },   \
                                           V(first), V(rest)...);                                            \
  }
// clang-format off
FALX_BFLOAT16(fabs, 1)  FALX_BFLOAT16(fmin, 2)  FALX_BFLOAT16(fmax, 2) FALX_BFLOAT16(fma, 3)
FALX_BFLOAT16(ceil, 1)  FALX_BFLOAT16(floor, 1) FALX_BFLOAT16(rint, 1) FALX_BFLOAT16(trunc, 1)
FALX_BFLOAT16(exp, 1)   FALX_BFLOAT16(exp2, 1)  FALX_BFLOAT16(exp10, 1)
FALX_BFLOAT16(log, 1)   FALX_BFLOAT16(log2, 1)  FALX_BFLOAT16(log10, 1)
FALX_BFLOAT16(rsqrt, 1) FALX_BFLOAT16(sqrt, 1)  FALX_BFLOAT16(sin, 1)  FALX_BFLOAT16(cos, 1)
// clang-format on
#undef FALX_BFLOAT16

                template <class A, class V = falx::detail::builtin::brain_operand<A>>
                FALX_HD falx::detail::truth_t<V> isnan(A argument) {
  const V value(argument);
  return value != value; // NOLINT(misc-redundant-expression)
}

} // namespace sycl::ext::oneapi::experimental
