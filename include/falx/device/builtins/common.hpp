// The common functions, and those that they share with the integer functions.
#pragma once

#include <falx/device/builtins/lift.hpp>
#include <falx/device/builtins/scalar_math.hpp>

namespace falx::detail::scalar {

template <class T> FALX_HD constexpr T min(T x, T y) { return y < x ? y : x; }
template <class T> FALX_HD constexpr T max(T x, T y) { return x < y ? y : x; }

template <class T> FALX_HD T clamp(T x, T low, T high) {
  if constexpr (std::is_integral_v<T>)
    return scalar::min(scalar::max(x, low), high);
  else
    return libm::fmin(libm::fmax(x, low), high);
}

template <class T> FALX_HD T abs(T x) {
  if constexpr (std::is_unsigned_v<T>)
    return x;
  else if constexpr (std::is_integral_v<T>)
    return x < 0 ? static_cast<T>(0 - static_cast<bits_t<T>>(x)) : x;
  else
    return libm::fabs(x);
}

template <class T> FALX_HD T degrees(T x) { return static_cast<T>(180 / pi<double>) * x; }
template <class T> FALX_HD T radians(T x) { return static_cast<T>(pi<double> / 180) * x; }
template <class T> FALX_HD T mix(T x, T y, T blend) { return x + (y - x) * blend; }
template <class T> FALX_HD T step(T edge, T x) { return x < edge ? 0 : 1; }
template <class T> FALX_HD T sign(T x) { return x > 0 ? 1 : x < 0 ? -1 : x == 0 ? x : 0; }

template <class T> FALX_HD T smoothstep(T low, T high, T x) {
  const T t = scalar::clamp<T>((x - low) / (high - low), 0, 1);
  return t * t * (3 - 2 * t);
}

} // namespace falx::detail::scalar

namespace sycl {

#define FALX_COMMON(name, domain, arity) FALX_BUILTIN(name, domain, arity, scalar::name(builtin::widen(x)...))
FALX_COMMON(abs, numeric, 1)
FALX_COMMON(min, numeric, 2)
FALX_COMMON(max, numeric, 2)
FALX_COMMON(clamp, numeric, 3)
FALX_COMMON(degrees, real, 1)
FALX_COMMON(radians, real, 1)
FALX_COMMON(sign, real, 1)
FALX_COMMON(step, real, 2)
FALX_COMMON(mix, real, 3)
FALX_COMMON(smoothstep, real, 3)
#undef FALX_COMMON

// SYCL's first template parameter of these is not the type of their first argument.

template <class A, class V = falx::detail::builtin::real<falx::detail::vector_t<A>>>
FALX_HD V step(typename A::value_type edge, A x) {
  return sycl::step<V, V>(V(edge), V(x));
}

template <class A, class V = falx::detail::builtin::real<falx::detail::vector_t<A>>>
FALX_HD V smoothstep(typename A::value_type edge0, typename A::value_type edge1, A x) {
  return sycl::smoothstep<V, V, V>(V(edge0), V(edge1), V(x));
}

} // namespace sycl
