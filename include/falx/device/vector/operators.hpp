// The operators of `vec`, swizzles and `marray`.
//
// Each is one template, which only argument-dependent lookup finds. Unlike hidden friends, they cost nothing
// when a vector type is instantiated. An operator exists if the elements have it.
#pragma once

#include <falx/device/vector/fwd.hpp>

namespace falx::detail {

/// `operand` as a `Value`. A scalar is repeated.
template <class Value, class T> FALX_HD constexpr decltype(auto) spread(const T &operand) {
  if constexpr (std::is_base_of_v<Value, T>)
    return static_cast<const Value &>(operand);
  else if constexpr (!std::is_same_v<vector_t<T>, Value> &&
                     std::is_convertible_v<const T &, element_t<Value>>)
    return Value(static_cast<element_t<Value>>(operand));
  else
    return [](const Value &converted) { return converted; }(operand);
}

template <class Value, class T>
inline constexpr bool spreads_to =
    std::is_convertible_v<const T &, element_t<Value>> || std::is_convertible_v<const T &, Value>;
template <class T> inline constexpr bool spreads_to<void, T> = false;

/// The vector that both operands become.
template <class L, class R>
using operand_t = std::enable_if_t<spreads_to<vector_t<L>, R> || spreads_to<vector_t<R>, L>,
                                   std::conditional_t<spreads_to<vector_t<L>, R>, vector_t<L>, vector_t<R>>>;

template <class Value> const typename Value::value_type &some_element();

/// What an assignment to a vector goes through.
template <class Value> FALX_HD constexpr Value &assignee(vector::evaluates_to<Value> &value) {
  return static_cast<Value &>(value);
}
template <class Vec, int... Indices>
FALX_HD constexpr auto &assignee(const vector::swizzle_view<Vec, Indices...> &view) {
  return view;
}

/// The result of `f` for each element, or each pair of elements.
template <class Result, class F, class... Value> FALX_HD constexpr Result map(F f, const Value &...values) {
  Result result{};
  detail::each_index<Result::size()>(
      [&](std::size_t i) { result[i] = static_cast<element_t<Result>>(f(values[i]...)); });
  return result;
}

/// The operators on single elements. As named types they are instantiated once for all kinds of operand.
namespace elementwise {

#define FALX_BINARY(name, op)                                                                                \
  struct name {                                                                                              \
    template <class T> FALX_HD constexpr auto operator()(const T &a, const T &b) const -> decltype(a op b) { \
      return a op b;                                                                                         \
    }                                                                                                        \
  };
// clang-format off
#define FALX_ARITHMETIC_OPERATORS(X) \
  X(add, +) X(subtract, -) X(multiply, *) X(divide, /) \
  X(modulo, %) X(conjoin, &) X(disjoin, |) X(differ, ^) \
  X(shift_left, <<) X(shift_right, >>)
#define FALX_PREDICATE_OPERATORS(X) \
  X(equal, ==) X(unequal, !=) X(less, <) X(greater, >) \
  X(at_most, <=) X(at_least, >=) X(both, &&) X(either, ||)
// clang-format on

// The operators mean the same for bool as for any integer, however unusual that looks to the compiler.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wbool-operation"
FALX_ARITHMETIC_OPERATORS(FALX_BINARY)
FALX_PREDICATE_OPERATORS(FALX_BINARY)
#undef FALX_BINARY

#define FALX_UNARY(name, op)                                                                                 \
  struct name {                                                                                              \
    template <class T> FALX_HD constexpr auto operator()(const T &a) const -> decltype(op a) {               \
      return op a;                                                                                           \
    }                                                                                                        \
  };
FALX_UNARY(keep, +)
FALX_UNARY(negate, -)
FALX_UNARY(invert, ~)
FALX_UNARY(deny, !)
#undef FALX_UNARY
#pragma GCC diagnostic pop

/// Turns the result of `Predicate` into a truth value of type `T`.
template <class Predicate, class T> struct test {
  template <class... A> FALX_HD constexpr T operator()(const A &...a) const {
    return truth_value<T>(static_cast<bool>(Predicate()(a...)));
  }
};

} // namespace elementwise

/// `Value`, if `Op` applies to its elements.
template <class Op, class Value, class... Others>
using if_applies = decltype((void)Op()(some_element<Value>(), some_element<Others>()...), Value());

} // namespace falx::detail

namespace falx::detail::vector {

#define FALX_OPERATOR(name, op)                                                                              \
  template <class L, class R, class V = operand_t<L, R>>                                                     \
  FALX_HD constexpr if_applies<elementwise::name, V, V> operator op(const L &left, const R &right) {         \
    return detail::map<V>(elementwise::name(), detail::spread<V>(left), detail::spread<V>(right));           \
  }                                                                                                          \
  template <class L, class R = vector_t<L>, class V = vector_t<L>,                                           \
            class = std::enable_if_t<spreads_to<V, R>>, class = if_applies<elementwise::name, V, V>>         \
  FALX_HD constexpr auto operator op## =                                                                     \
      (L && left, const R &right)->decltype(detail::assignee(left) = V()) {                                  \
    return detail::assignee(left) =                                                                          \
               detail::map<V>(elementwise::name(), detail::spread<V>(left), detail::spread<V>(right));       \
  }
FALX_ARITHMETIC_OPERATORS(FALX_OPERATOR)
#undef FALX_OPERATOR
#undef FALX_ARITHMETIC_OPERATORS

#define FALX_OPERATOR(name, op)                                                                              \
  template <class L, class R, class V = operand_t<L, R>>                                                     \
  FALX_HD constexpr truth_t<if_applies<elementwise::name, V, V>> operator op(const L &left,                  \
                                                                             const R &right) {               \
    return detail::map<truth_t<V>>(elementwise::test<elementwise::name, element_t<truth_t<V>>>(),            \
                                   detail::spread<V>(left), detail::spread<V>(right));                       \
  }
FALX_PREDICATE_OPERATORS(FALX_OPERATOR)
#undef FALX_OPERATOR
#undef FALX_PREDICATE_OPERATORS

#define FALX_OPERATOR(name, op)                                                                              \
  template <class T, class V = vector_t<T>>                                                                  \
  FALX_HD constexpr if_applies<elementwise::name, V> operator op(const T &operand) {                         \
    return detail::map<V>(elementwise::name(), detail::spread<V>(operand));                                  \
  }
FALX_OPERATOR(keep, +)
FALX_OPERATOR(negate, -)
FALX_OPERATOR(invert, ~)
#undef FALX_OPERATOR

template <class T, class V = vector_t<T>>
FALX_HD constexpr truth_t<if_applies<elementwise::deny, V>> operator!(const T &operand) {
  return detail::map<truth_t<V>>(elementwise::test<elementwise::deny, element_t<truth_t<V>>>(),
                                 detail::spread<V>(operand));
}

#define FALX_OPERATOR(op)                                                                                    \
  template <class T, class V = vector_t<T>, class = decltype(op std::declval<typename V::value_type &>())>   \
  FALX_HD constexpr auto operator op(T &&operand)->decltype(detail::assignee(operand) = V()) {               \
    detail::each_index<V::size()>([&](std::size_t i) { op operand[i]; });                                    \
    return operand;                                                                                          \
  }                                                                                                          \
  template <class T, class V = vector_t<T>>                                                                  \
  FALX_HD constexpr auto operator op(T &&operand, int)->decltype((void)vector::operator op(operand), V()) {  \
    const V old = detail::spread<V>(operand);                                                                \
    op operand;                                                                                              \
    return old;                                                                                              \
  }
FALX_OPERATOR(++)
FALX_OPERATOR(--)
#undef FALX_OPERATOR

} // namespace falx::detail::vector
