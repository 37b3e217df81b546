// The geometric functions.
#pragma once

#include <falx/device/builtins/lift.hpp>
#include <falx/device/builtins/scalar_math.hpp>

namespace falx::detail::builtin {

template <class V, bool Mixed = false> using point = std::enable_if_t<shape<V>::size <= 4, real<V>>;
template <class V, bool Mixed> using single_point = std::enable_if_t<shape<V>::size <= 4, single<real<V>>>;
template <class V, bool Mixed> using spatial_point = std::enable_if_t<shape<V>::size >= 3, point<V>>;

} // namespace falx::detail::builtin

namespace falx::detail::geometry {

namespace libm = primitive::libm;

/// Every point is computed on as an array of float or double.
template <class V> using array_t = sycl::marray<wide_t<element_t<V>>, shape<V>::size>;

template <class V, class A> FALX_HD array_t<V> to_array(A &argument) {
  if constexpr (is_vector_v<V>)
    return detail::map<array_t<V>>([](auto x) { return x; }, builtin::as<V>(argument));
  else
    return array_t<V>(builtin::widen(builtin::as<V>(argument)));
}

template <class Result, class T> FALX_HD Result from_array(const T &value) {
  if constexpr (is_vector_v<Result>)
    return detail::map<Result>([](auto x) { return x; }, value);
  else
    return static_cast<Result>(value);
}

template <class P> FALX_HD element_t<P> dot(const P &p, const P &q) {
  element_t<P> sum = p[0] * q[0];
  detail::each_index<P::size() - 1>([&](std::size_t i) { sum += p[i + 1] * q[i + 1]; });
  return sum;
}

template <class P> FALX_HD P cross(const P &p, const P &q) {
  P product;
  detail::each_index<3>(
      [&](std::size_t i) { product[i] = p[(i + 1) % 3] * q[(i + 2) % 3] - p[(i + 2) % 3] * q[(i + 1) % 3]; });
  return product;
}

/// 1 if a sum of squares is accurate, or else a power of two that brings its terms into range.
template <class T> FALX_HD T rescaling(T squares) {
  constexpr T small = std::numeric_limits<T>::min() / std::numeric_limits<T>::epsilon();
  constexpr auto factor = static_cast<T>(std::is_same_v<T, float> ? 0x1p90 : 0x1p600);
  return squares < small ? factor : scalar::isinf(squares) ? 1 / factor : 1;
}

template <class P> FALX_HD element_t<P> fast_length(const P &p) { return libm::sqrt(geometry::dot(p, p)); }

template <class P> FALX_HD element_t<P> length(const P &p) {
  const auto scale = geometry::rescaling(geometry::dot(p, p));
  return scale == 1 ? geometry::fast_length(p) : geometry::fast_length(p * scale) / scale;
}

template <class P> FALX_HD auto distance(const P &p, const P &q) { return geometry::length(p - q); }
template <class P> FALX_HD auto fast_distance(const P &p, const P &q) { return geometry::fast_length(p - q); }

template <class P> FALX_HD P fast_normalize(const P &p) {
  const auto squares = geometry::dot(p, p);
  return squares == 0 ? p : p * primitive::math::rsqrt(squares);
}

/// Infinite elements count as 1 and all others as 0, as in OpenCL.
template <class P> FALX_HD P normalize(P p) {
  using T = element_t<P>;
  if (const T scale = geometry::rescaling(geometry::dot(p, p)); scale != 1) {
    p *= scale;
    if (scalar::isinf(geometry::dot(p, p)))
      p = detail::map<P>([](T x) { return libm::copysign(T(scalar::isinf(x)), x); }, p);
  }
  return geometry::fast_normalize(p);
}

} // namespace falx::detail::geometry

namespace sycl {

#define FALX_GEOMETRIC(name, domain, arity, Result)                                                          \
  template <class... A,                                                                                      \
            class V = falx::detail::builtin::operand<falx::detail::builtin::domain, arity, A...>>            \
  FALX_HD Result name(A... arguments) {                                                                      \
    using namespace falx::detail;                                                                            \
    return geometry::from_array<Result>(geometry::name(geometry::to_array<V>(arguments)...));                \
  }
FALX_GEOMETRIC(cross, spatial_point, 2, V)
FALX_GEOMETRIC(dot, point, 2, falx::detail::element_t<V>)
FALX_GEOMETRIC(length, point, 1, falx::detail::element_t<V>)
FALX_GEOMETRIC(distance, point, 2, falx::detail::element_t<V>)
FALX_GEOMETRIC(normalize, point, 1, V)
FALX_GEOMETRIC(fast_length, single_point, 1, float)
FALX_GEOMETRIC(fast_distance, single_point, 2, float)
FALX_GEOMETRIC(fast_normalize, single_point, 1, V)
#undef FALX_GEOMETRIC

} // namespace sycl
