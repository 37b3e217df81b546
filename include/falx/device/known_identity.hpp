// Which standard operation a function object stands for, and the identities of those operations.
#pragma once

#include <falx/device/functional.hpp>

#include <limits>
#include <type_traits>

namespace sycl {
class half;
} // namespace sycl

namespace falx::detail {

enum class combiner {
  other,
  plus,
  multiplies,
  bit_and,
  bit_or,
  bit_xor,
  logical_and,
  logical_or,
  minimum,
  maximum
};

template <class Op, class T, template <class> class Functor>
inline constexpr bool is_functor = std::is_same_v<Op, Functor<void>> || std::is_same_v<Op, Functor<T>>;

template <class Op, class T> constexpr combiner classify() {
  if constexpr (is_functor<Op, T, sycl::minimum>)
    return combiner::minimum;
  if constexpr (is_functor<Op, T, sycl::maximum>)
    return combiner::maximum;
#define FALX_MATCH(name)                                                                                     \
  if constexpr (is_functor<Op, T, sycl::name> || is_functor<Op, T, std::name>)                               \
    return combiner::name;
  FALX_MATCH(plus)
  FALX_MATCH(multiplies)
  FALX_MATCH(bit_and)
  FALX_MATCH(bit_or)
  FALX_MATCH(bit_xor)
  FALX_MATCH(logical_and)
  FALX_MATCH(logical_or)
#undef FALX_MATCH
  return combiner::other;
}

/// What `Op` does to values of type `T`.
template <class Op, class T>
inline constexpr combiner combiner_of = classify<std::remove_cv_t<Op>, std::remove_cv_t<T>>();

template <class T> constexpr bool has_identity(combiner which) {
  switch (which) {
  case combiner::other:
    return false;
  case combiner::bit_and:
  case combiner::bit_or:
  case combiner::bit_xor:
    return std::is_integral_v<T>;
  case combiner::logical_and:
  case combiner::logical_or:
    return std::is_same_v<T, bool>;
  default:
    return std::is_arithmetic_v<T> || std::is_same_v<T, sycl::half>;
  }
}

template <class T, combiner Which> constexpr T identity_of() {
  using limits = std::numeric_limits<T>;
  if constexpr (Which == combiner::multiplies || Which == combiner::logical_and)
    return T(1);
  else if constexpr (Which == combiner::bit_and)
    return T(-1);
  else if constexpr (Which == combiner::minimum)
    return limits::has_infinity ? limits::infinity() : limits::max();
  else if constexpr (Which == combiner::maximum)
    return limits::has_infinity ? T(-limits::infinity()) : limits::lowest();
  else
    return T{};
}

template <class T, combiner Which, bool = has_identity<T>(Which)> struct identity_constant {};
template <class T, combiner Which> struct identity_constant<T, Which, true> {
  static constexpr T value = identity_of<T, Which>();
};

} // namespace falx::detail

namespace sycl {

template <class BinaryOperation, class AccumulatorT>
struct known_identity
    : falx::detail::identity_constant<std::remove_cv_t<AccumulatorT>,
                                      falx::detail::combiner_of<BinaryOperation, AccumulatorT>> {};

template <class BinaryOperation, class AccumulatorT>
inline constexpr AccumulatorT known_identity_v = known_identity<BinaryOperation, AccumulatorT>::value;

template <class BinaryOperation, class AccumulatorT>
struct has_known_identity : std::bool_constant<falx::detail::has_identity<std::remove_cv_t<AccumulatorT>>(
                                falx::detail::combiner_of<BinaryOperation, AccumulatorT>)> {};

template <class BinaryOperation, class AccumulatorT>
inline constexpr bool has_known_identity_v = has_known_identity<BinaryOperation, AccumulatorT>::value;

} // namespace sycl
