#pragma once

#include "../common/base.hpp"
#include "../common/vectors.hpp"
#include "math.hpp"

#include <functional>

// Floating point of 16 bits, singly and in pairs. Each operation is done in float and rounded once.

namespace falx::cu {

using oneapi::bfloat16;

template <class T> struct alignas(4) pair_of {
  T x, y;

#define CU_OPERATOR(op)                                                                                      \
  friend pair_of operator op(pair_of a, pair_of b) { return {T(a.x op b.x), T(a.y op b.y)}; }                \
  friend pair_of &operator op## = (pair_of & a, pair_of b) { return a = a op b; }
  CU_OPERATOR(+)
  CU_OPERATOR(-)
  CU_OPERATOR(*)
  CU_OPERATOR(/)
#undef CU_OPERATOR
  friend pair_of operator-(pair_of a) { return {T(-a.x), T(-a.y)}; }
  friend bool operator==(pair_of a, pair_of b) { return a.x == b.x && a.y == b.y; }

  pair_of() = default;
  pair_of(T x, T y) : x(x), y(y) {}
  explicit pair_of(T both) : x(both), y(both) {}
  explicit pair_of(float2 both) : x(both.x), y(both.y) {}
  explicit operator float2() const { return {float(x), float(y)}; }
};

using half2 = pair_of<sycl::half>;
using bfloat162 = pair_of<bfloat16>;

/// Applies a function of floats to numbers of 16 bits, or to each half of pairs.
template <class Function, class T, class... More> T in_float(Function function, T first, More... more) {
  return T(float(function(float(first), float(T(more))...)));
}
template <class Function, class T, class... More>
pair_of<T> in_float(Function function, pair_of<T> first, More... more) {
  return {cu::in_float(function, first.x, more.x...), cu::in_float(function, first.y, more.y...)};
}

#define CU_IN_FLOAT(function, ...) falx::cu::in_float([](auto... x) { return function(x...); }, __VA_ARGS__)

/// Rounds once. The float on the way has an odd last digit if it is inexact, so it is never taken for a tie.
template <class T> T narrowed(double x) {
  const float nearest = float(x);
  const auto bits = sycl::bit_cast<uint32_t>(nearest);
  if (double(nearest) == x || x != x)
    return T(nearest);
  return T(sycl::bit_cast<float>((sycl::fabs(double(nearest)) > sycl::fabs(x) ? bits - 1 : bits) | 1));
}

/// Rounds once. The product is exact in a double, and a sum that is not leans toward what it has lost.
inline bfloat16 narrow_fma(bfloat16 a, bfloat16 b, bfloat16 c) {
  const double product = double(float(a)) * float(b), addend = float(c), sum = product + addend;
  const double lost =
      sycl::fabs(product) > sycl::fabs(addend) ? addend - (sum - product) : product - (sum - addend);
  return narrowed<bfloat16>(lost > 0 || lost < 0 ? sycl::nextafter(sum, lost * HUGE_VAL) : sum);
}
inline sycl::half narrow_fma(sycl::half a, sycl::half b, sycl::half c) { return sycl::fma(a, b, c); }
template <class T> pair_of<T> narrow_fma(pair_of<T> a, pair_of<T> b, pair_of<T> c) {
  return {cu::narrow_fma(a.x, b.x, c.x), cu::narrow_fma(a.y, b.y, c.y)};
}

inline float rectified(float x) { return x < 0 ? 0 : x; }

/// CUDA's __hadd also averages integers.
template <class A, class B> auto half_add(A a, B b) {
  if constexpr (std::is_integral_v<A> && std::is_integral_v<B>)
    return sycl::hadd(int(a), int(b));
  else
    return A(a + b);
}

} // namespace falx::cu
