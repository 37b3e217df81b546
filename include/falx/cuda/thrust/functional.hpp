// Thrust's functors, tuples and complex numbers. Most are the standard library's, which kernels can use here.
#pragma once

#include "../common/base.hpp"

#include <complex>
#include <functional>
#include <iterator>
#include <tuple>

namespace thrust {

using std::abs, std::arg, std::complex, std::conj, std::cos, std::exp, std::log, std::norm, std::polar,
    std::pow, std::sin, std::sqrt;
using std::advance, std::distance, std::iterator_traits, std::next, std::prev, std::swap;
using std::bit_and, std::bit_or, std::bit_xor, std::logical_and, std::logical_not, std::logical_or,
    std::not_fn;
using std::divides, std::minus, std::modulus, std::multiplies, std::negate, std::plus;
using std::equal_to, std::greater, std::greater_equal, std::less, std::less_equal, std::not_equal_to;
using std::get, std::make_pair, std::make_tuple, std::pair, std::tie, std::tuple, std::tuple_element,
    std::tuple_size;

template <class T> constexpr T min(const T &a, const T &b) { return b < a ? b : a; }
template <class T> constexpr T max(const T &a, const T &b) { return a < b ? b : a; }

template <class T = void> struct minimum {
  constexpr T operator()(const T &a, const T &b) const { return thrust::min(a, b); }
};
template <> struct minimum<void> {
  template <class A, class B> constexpr auto operator()(const A &a, const B &b) const {
    return b < a ? b : a;
  }
};
template <class T = void> struct maximum {
  constexpr T operator()(const T &a, const T &b) const { return thrust::max(a, b); }
};
template <> struct maximum<void> {
  template <class A, class B> constexpr auto operator()(const A &a, const B &b) const {
    return a < b ? b : a;
  }
};
template <class T = void> struct identity {
  template <class Given>
  constexpr std::conditional_t<std::is_void_v<T>, Given, T> operator()(const Given &x) const {
    return x;
  }
};
template <class T> struct square {
  constexpr T operator()(const T &x) const { return x * x; }
};

template <class Argument, class Result> struct unary_function {
  using argument_type = Argument;
  using result_type = Result;
};
template <class First, class Second, class Result> struct binary_function {
  using first_argument_type = First;
  using second_argument_type = Second;
  using result_type = Result;
};

/// Takes a tuple, and calls `function` with its elements.
template <class Function> auto make_zip_function(Function function) {
  return [function](auto &&all) mutable -> decltype(auto) { return std::apply(function, all); };
}

namespace placeholders {

/// A functor that operators have put together, as in `2 * _1 + _2`.
template <class Function> struct expression : Function {};
template <class Function> constexpr expression<Function> as_expression(Function function) {
  return {function};
}

template <std::size_t Index> struct argument {
  template <class... All> constexpr decltype(auto) operator()(All &&...all) const {
    return std::get<Index>(std::tie(all...));
  }
};
inline constexpr expression<argument<0>> _1{};
inline constexpr expression<argument<1>> _2{};

template <class T> inline constexpr bool is_expression = false;
template <class Function> inline constexpr bool is_expression<expression<Function>> = true;

template <class T, class... All> constexpr decltype(auto) evaluate(const T &operand, All &...all) {
  if constexpr (is_expression<T>)
    return operand(all...);
  else
    return operand;
}

#define CU_OPERATOR(op)                                                                                      \
  template <class A, class B, std::enable_if_t<is_expression<A> || is_expression<B>, int> = 0>               \
  constexpr auto operator op(A a, B b) {                                                                     \
    return as_expression([a, b](auto &&...all) { return evaluate(a, all...) op evaluate(b, all...); });      \
  }
// clang-format off
CU_OPERATOR(+) CU_OPERATOR(-) CU_OPERATOR(*) CU_OPERATOR(/) CU_OPERATOR(%) CU_OPERATOR(&) CU_OPERATOR(|)
CU_OPERATOR(==) CU_OPERATOR(!=) CU_OPERATOR(<) CU_OPERATOR(<=) CU_OPERATOR(>) CU_OPERATOR(>=) CU_OPERATOR(&&)
CU_OPERATOR(||) CU_OPERATOR(+=) CU_OPERATOR(-=) CU_OPERATOR(*=) CU_OPERATOR(/=)
// clang-format on
#undef CU_OPERATOR

} // namespace placeholders
} // namespace thrust
