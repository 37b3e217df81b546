// What `id` and `range` share: one to three sizes, and arithmetic on each of them.
#pragma once

#include <falx/abi/config.hpp>

#include <cstddef>
#include <type_traits>

namespace falx::detail {

/// The target of a conversion to `size_t` that only one dimension has. A conversion template would not do:
/// `pointer[id]` and `int i = id` need a standard conversion to follow it.
struct not_convertible {};
template <int Dimensions>
using size_if_1d = std::conditional_t<Dimensions == 1, std::size_t, not_convertible>;

template <class T>
inline constexpr bool is_index_scalar =
    std::is_integral_v<T> || (std::is_enum_v<T> && std::is_convertible_v<T, std::size_t>);

/// Floating-point operands are left out, so that `id * 0.5` is the built-in product.
template <class T, class Index>
inline constexpr bool is_index_operand =
    is_index_scalar<T> || std::conjunction_v<std::is_class<T>, std::is_convertible<const T &, Index>>;

template <class Index, class T> FALX_HD constexpr std::size_t index_element(const T &operand, int dimension) {
  if constexpr (is_index_scalar<T>) {
    return static_cast<std::size_t>(operand);
  } else {
    const Index &index = operand;
    return index[dimension];
  }
}

template <class Index, int Dimensions> class index_array {
  static_assert(Dimensions >= 1 && Dimensions <= 3, "SYCL has 1, 2 or 3 dimensions");

  template <class L, class R>
  using if_operands = std::enable_if_t<is_index_operand<L, Index> && is_index_operand<R, Index>, Index *>;

public:
  static constexpr int dimensions = Dimensions;

  FALX_HD constexpr std::size_t get(int dimension) const noexcept { return values_[dimension]; }
  FALX_HD constexpr std::size_t &operator[](int dimension) noexcept { return values_[dimension]; }
  FALX_HD constexpr std::size_t operator[](int dimension) const noexcept { return values_[dimension]; }

  // No operator has a loop, because GCC leaves in memory what a loop indexes.
#define FALX_AT(d, op) (index_element<Index>(lhs, d) op index_element<Index>(rhs, d))

  template <class L, class R, if_operands<L, R> = nullptr>
  FALX_HD friend constexpr bool operator==(const L &lhs, const R &rhs) noexcept {
    return FALX_AT(0, ==) && (Dimensions < 2 || FALX_AT(1, ==)) && (Dimensions < 3 || FALX_AT(2, ==));
  }
  template <class L, class R, if_operands<L, R> = nullptr>
  FALX_HD friend constexpr bool operator!=(const L &lhs, const R &rhs) noexcept {
    return !(lhs == rhs);
  }

#define FALX_BINARY(op)                                                                                      \
  template <class L, class R, if_operands<L, R> = nullptr>                                                   \
  FALX_HD friend constexpr Index operator op(const L &lhs, const R &rhs) noexcept {                          \
    if constexpr (Dimensions == 1)                                                                           \
      return Index(FALX_AT(0, op));                                                                          \
    else if constexpr (Dimensions == 2)                                                                      \
      return Index(FALX_AT(0, op), FALX_AT(1, op));                                                          \
    else                                                                                                     \
      return Index(FALX_AT(0, op), FALX_AT(1, op), FALX_AT(2, op));                                          \
  }
#define FALX_ARITHMETIC(op)                                                                                  \
  FALX_BINARY(op)                                                                                            \
  template <class R, if_operands<R, R> = nullptr>                                                            \
  FALX_HD friend constexpr Index &operator op## = (Index & lhs, const R &rhs) noexcept {                     \
    return lhs = lhs op rhs;                                                                                 \
  }
  // clang-format off
  FALX_ARITHMETIC(+) FALX_ARITHMETIC(-) FALX_ARITHMETIC(*) FALX_ARITHMETIC(/) FALX_ARITHMETIC(%)
  FALX_ARITHMETIC(<<) FALX_ARITHMETIC(>>) FALX_ARITHMETIC(&) FALX_ARITHMETIC(|) FALX_ARITHMETIC(^)
  FALX_BINARY(&&) FALX_BINARY(||) FALX_BINARY(<) FALX_BINARY(>) FALX_BINARY(<=) FALX_BINARY(>=)
#undef FALX_ARITHMETIC
#undef FALX_BINARY
#undef FALX_AT

  FALX_HD friend constexpr Index operator+(const Index &index) noexcept { return index; }
  // clang-format on
  FALX_HD friend constexpr Index operator-(const Index &index) noexcept { return 0 - index; }
  FALX_HD friend constexpr Index &operator++(Index &index) noexcept { return index += 1; }
  FALX_HD friend constexpr Index &operator--(Index &index) noexcept { return index -= 1; }
  FALX_HD friend constexpr Index operator++(Index &index, int) noexcept { return ++index - 1; }
  FALX_HD friend constexpr Index operator--(Index &index, int) noexcept { return --index + 1; }

protected:
  template <class... Sizes>
  FALX_HD constexpr explicit index_array(Sizes... sizes) noexcept : values_{sizes...} {}

  std::size_t values_[Dimensions];
};

} // namespace falx::detail
