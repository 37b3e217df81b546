#pragma once

#include "../common/base.hpp"

// Arithmetic that SYCL spells otherwise.

namespace cu {

/// Mixed arguments are converted as for any operator, and a NaN loses against a number.
template <class A, class B> constexpr auto min(A a, B b) {
  using result = std::conditional_t<std::is_same_v<A, B> && std::is_class_v<A>, A, decltype(a + b)>;
  return result(b) < result(a) || a != a ? result(b) : result(a);
}

template <class A, class B> constexpr auto max(A a, B b) {
  using result = std::conditional_t<std::is_same_v<A, B> && std::is_class_v<A>, A, decltype(a + b)>;
  return result(b) > result(a) || a != a ? result(b) : result(a);
}

/// Rounds toward zero. What is out of range becomes the nearest value, and a NaN becomes 0.
template <class Integer, class Real> Integer saturated(Real x) {
  using limits = std::numeric_limits<Integer>;
  return x >= Real(limits::max())   ? limits::max()
         : x <= Real(limits::min()) ? limits::min()
         : x == x                   ? Integer(x)
                                    : 0;
}

template <class Real, sycl::rounding_mode Mode, class Number> Real rounded(Number x) {
  return sycl::vec<Number, 1>(x).template convert<Real, Mode>()[0];
}

// Written so, they are never fused with another operation.
template <class Real> Real unfused_add(Real a, Real b) { return sycl::fma(a, Real(1), b); }
template <class Real> Real unfused_multiply(Real a, Real b) { return sycl::fma(a, b, -Real(0)); }

template <class Real> void sincos(same<Real> x, Real *sine, Real *cosine) {
  *sine = sycl::sin(x);
  *cosine = sycl::cos(x);
}

template <class Real> void sincospi(same<Real> x, Real *sine, Real *cosine) {
  *sine = sycl::sinpi(x);
  *cosine = sycl::cospi(x);
}

inline void native_sincos(float x, float *sine, float *cosine) {
  *sine = sycl::native::sin(x);
  *cosine = sycl::native::cos(x);
}

} // namespace cu
