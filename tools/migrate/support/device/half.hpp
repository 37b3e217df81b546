#pragma once

#include "../common/vectors.hpp"

#include <functional>

// Floating point of 16 bits, singly and in pairs. Each operation is done in float and rounded once.

namespace cu {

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

#define CU_IN_FLOAT(function, ...) cu::in_float([](auto... x) { return function(x...); }, __VA_ARGS__)

/// CUDA's __hadd also averages integers.
template <class A, class B> auto half_add(A a, B b) {
  if constexpr (std::is_integral_v<A> && std::is_integral_v<B>)
    return sycl::hadd(int(a), int(b));
  else
    return A(a + b);
}

} // namespace cu
