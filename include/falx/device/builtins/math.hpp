// The math functions, with their native and half-precision forms.
#pragma once

#include <falx/device/basics/address_space.hpp>
#include <falx/device/builtins/lift.hpp>
#include <falx/device/builtins/scalar_math.hpp>

namespace falx::detail::builtin {

/// Requires that a `Pointer`, raw or not, can store a `T` for each element of a `V`, and that `V` is a vector
/// or is not.
template <class Pointer, class V, class T, bool Vector>
using if_stores = std::enable_if_t<is_vector_v<V> == Vector &&
                                   std::is_same_v<decltype(*std::declval<Pointer>()), rebind_t<V, T> &>>;

/// As `apply`, for an `f` whose last parameter is a second result.
template <class V, class F, class Second, class... Rest>
FALX_HD V apply_twofold(F f, Second &second, V x, Rest... rest) {
  if constexpr (is_vector_v<V>) {
    detail::each_index<V::size()>([&](std::size_t i) { x[i] = f(x[i], rest[i]..., second[i]); });
    return x;
  } else {
    return f(x, rest..., second);
  }
}

template <std::size_t Bytes>
using floating_of_size =
    std::conditional_t<Bytes == 2, sycl::half, std::conditional_t<Bytes == 4, float, double>>;

} // namespace falx::detail::builtin

namespace sycl {

#define FALX_WIDE(name, arity, function) FALX_BUILTIN(name, floating, arity, function(builtin::widen(x)...))
#define FALX_C(name) FALX_WIDE(name, 1, scalar::libm::name)
#define FALX_C2(name) FALX_WIDE(name, 2, scalar::libm::name)
#define FALX_OVER_PI(name, arity)                                                                            \
  FALX_BUILTIN(name##pi, floating, arity,                                                                    \
               scalar::libm::name(builtin::widen(x)...) / scalar::pi<wide_t<element_t<V>>>)

// clang-format off
FALX_C(acos) FALX_C(acosh) FALX_C(asin) FALX_C(asinh) FALX_C(atan)  FALX_C(atanh) FALX_C(ceil)
FALX_C(cos)  FALX_C(cosh)  FALX_C(erf)  FALX_C(erfc)  FALX_C(exp)   FALX_C(exp10) FALX_C(exp2)  FALX_C(expm1)
FALX_C(fabs) FALX_C(floor) FALX_C(log)  FALX_C(log10) FALX_C(log1p) FALX_C(log2)  FALX_C(logb)  FALX_C(rint)
FALX_C(round) FALX_C(sin)  FALX_C(sinh) FALX_C(sqrt)  FALX_C(tan)   FALX_C(tanh)  FALX_C(trunc) FALX_C(tgamma)

FALX_C2(atan2) FALX_C2(copysign) FALX_C2(fmax) FALX_C2(fmin) FALX_C2(fmod) FALX_C2(hypot) FALX_C2(pow)
FALX_C2(remainder)

FALX_OVER_PI(acos, 1) FALX_OVER_PI(asin, 1) FALX_OVER_PI(atan, 1) FALX_OVER_PI(atan2, 2)
    // clang-format on

    FALX_WIDE(cbrt, 1, falx::primitive::math::cbrt) FALX_WIDE(cospi, 1, falx::primitive::math::cospi)
        FALX_WIDE(lgamma, 1, falx::primitive::math::lgamma) FALX_WIDE(rsqrt, 1, falx::primitive::math::rsqrt)
            FALX_WIDE(sinpi, 1, falx::primitive::math::sinpi) FALX_WIDE(fdim, 2, scalar::fdim)
                FALX_WIDE(maxmag, 2, scalar::maxmag) FALX_WIDE(minmag, 2, scalar::minmag)
                    FALX_WIDE(powr, 2, scalar::powr)
                        FALX_BUILTIN(tanpi, floating, 1,
                                     sycl::sinpi(builtin::widen(x)...) / sycl::cospi(builtin::widen(x)...))
                            FALX_BUILTIN(nextafter, floating, 2, scalar::nextafter(x...))
                                FALX_BUILTIN(fma, floating, 3, scalar::fma(x...))
                                    FALX_BUILTIN(mad, floating, 3, scalar::mad(x...))

#undef FALX_OVER_PI
#undef FALX_C2
#undef FALX_C
#undef FALX_WIDE

#define FALX_FLOATING(...) falx::detail::builtin::operand<falx::detail::builtin::floating, 1, __VA_ARGS__>

                                        template <class... A, class V = FALX_FLOATING(A...)>
                                        FALX_HD falx::detail::rebind_t<V, int> ilogb(A... arguments) {
  using namespace falx::detail;
  return builtin::apply<rebind_t<V, int>>([](auto x) { return scalar::libm::ilogb(builtin::widen(x)); },
                                          builtin::as<V>(arguments)...);
}

#define FALX_WITH_INTEGER(name, function)                                                                    \
  template <class A, class N, class V = FALX_FLOATING(A), class Integers = falx::detail::rebind_t<V, int>,   \
            class = std::enable_if_t<std::is_convertible_v<N, int> || std::is_convertible_v<N, Integers>>>   \
  FALX_HD V name(A argument, N integer) {                                                                    \
    using namespace falx::detail;                                                                            \
    return builtin::apply<V>([](auto x, int n) { return function(builtin::widen(x), n); },                   \
                             builtin::as<V>(argument), builtin::as<Integers>(integer));                      \
  }
FALX_WITH_INTEGER(ldexp, scalar::libm::ldexp)
FALX_WITH_INTEGER(pown, scalar::pown)
FALX_WITH_INTEGER(rootn, scalar::rootn)
#undef FALX_WITH_INTEGER

// For scalars, SYCL's only template parameter is the pointer, so each of these has two orders.
#define FALX_TWO_RESULTS(name, Second, prepare, vectors, ...)                                                \
  template <__VA_ARGS__, class V = FALX_FLOATING(A),                                                         \
            class = falx::detail::builtin::if_stores<Pointer, V, Second, vectors>>                           \
  FALX_HD V name(A argument, Pointer second) {                                                               \
    using namespace falx::detail;                                                                            \
    return builtin::apply_twofold([](auto x, auto &out) { return scalar::name(prepare(x), out); }, *second,  \
                                  builtin::as<V>(argument));                                                 \
  }
#define FALX_BOTH_ORDERS(name, Second, prepare)                                                              \
  FALX_TWO_RESULTS(name, Second, prepare, true, class A, class Pointer)                                      \
  FALX_TWO_RESULTS(name, Second, prepare, false, class Pointer, class A)
FALX_BOTH_ORDERS(fract, falx::detail::element_t<V>, )
FALX_BOTH_ORDERS(modf, falx::detail::element_t<V>, )
FALX_BOTH_ORDERS(sincos, falx::detail::element_t<V>, )
FALX_BOTH_ORDERS(frexp, int, builtin::widen)
FALX_BOTH_ORDERS(lgamma_r, int, builtin::widen)
#undef FALX_BOTH_ORDERS
#undef FALX_TWO_RESULTS
#undef FALX_FLOATING

#define FALX_REMQUO(vectors, ...)                                                                            \
  template <__VA_ARGS__, class V = falx::detail::builtin::floating<falx::detail::builtin::common_t<A, B>>,   \
            class = falx::detail::builtin::if_stores<Pointer, V, int, vectors>>                              \
  FALX_HD V remquo(A dividend, B divisor, Pointer quotient) {                                                \
    using namespace falx::detail;                                                                            \
    return builtin::apply_twofold(                                                                           \
        [](auto x, auto y, int &out) { return scalar::remquo(builtin::widen(x), builtin::widen(y), out); },  \
        *quotient, builtin::as<V>(dividend), builtin::as<V>(divisor));                                       \
  }
FALX_REMQUO(true, class A, class B, class Pointer)
FALX_REMQUO(false, class Pointer, class A, class B)
#undef FALX_REMQUO

/// The code is not kept, as SYCL allows.
template <class A, class V = falx::detail::builtin::integer<falx::detail::builtin::argument_t<A>>,
          class T = falx::detail::builtin::floating_of_size<sizeof(falx::detail::element_t<V>)>>
FALX_HD falx::detail::rebind_t<V, T> nan(A /*code*/) {
  constexpr T quiet = falx::detail::scalar::not_a_number<T>;
  return falx::detail::rebind_t<V, T>(quiet);
}

namespace native {

#define FALX_NATIVE(name, arity) FALX_BUILTIN(name, single, arity, falx::primitive::math::native_##name(x...))
// clang-format off
FALX_NATIVE(cos, 1)  FALX_NATIVE(sin, 1)   FALX_NATIVE(tan, 1)   FALX_NATIVE(powr, 2)
FALX_NATIVE(exp, 1)  FALX_NATIVE(exp2, 1)  FALX_NATIVE(exp10, 1) FALX_NATIVE(divide, 2)
FALX_NATIVE(log, 1)  FALX_NATIVE(log2, 1)  FALX_NATIVE(log10, 1)
FALX_NATIVE(sqrt, 1) FALX_NATIVE(rsqrt, 1) FALX_NATIVE(recip, 1)
// clang-format on
#undef FALX_NATIVE

} // namespace native

/// These are the accurate functions. Native ones would miss the limits at zeros and at subnormal numbers.
namespace half_precision {

#define FALX_ACCURATE(name, arity) FALX_BUILTIN(name, single, arity, sycl::name(x...))
// clang-format off
FALX_ACCURATE(cos, 1)  FALX_ACCURATE(sin, 1)  FALX_ACCURATE(tan, 1)   FALX_ACCURATE(powr, 2)
FALX_ACCURATE(exp, 1)  FALX_ACCURATE(exp2, 1) FALX_ACCURATE(exp10, 1) FALX_ACCURATE(sqrt, 1)
FALX_ACCURATE(log, 1)  FALX_ACCURATE(log2, 1) FALX_ACCURATE(log10, 1) FALX_ACCURATE(rsqrt, 1)
// clang-format on
#undef FALX_ACCURATE
            FALX_BUILTIN(divide, single, 2, (... / x)) FALX_BUILTIN(recip, single, 1, (1 / ... / x))

} // namespace half_precision
} // namespace sycl
