// `sycl::half`: IEEE 754 binary16.
#pragma once

#include <falx/device/basics/access.hpp>
#include <falx/device/numbers/narrow_float.hpp>
#include <falx/primitives/half.hpp>

#include <cstdint>
#include <limits>

/// Not in `sycl`, where argument-dependent lookup would offer the built-ins in place of a program's own
/// functions, as it does not for float.
namespace falx::detail::narrow {

class FALX_HALF_ABI half : public operators<half> {
  /// Only a type wider than float would be rounded twice on the way through it.
  template <class T>
  using via = std::conditional_t<std::is_floating_point_v<T> && (sizeof(T) > sizeof(float)), double, float>;

public:
  half() = default;
  template <class T, if_number<T> = 0>
  FALX_HD constexpr half(T value) noexcept : state_(primitive::to_half(static_cast<via<T>>(value))) {}
  template <class T, if_wrapper<T> = 0>
  FALX_HD constexpr explicit half(const T &value) : half(static_cast<float>(value)) {}

  FALX_HD constexpr operator float() const noexcept { return primitive::from_half(state_); }

private:
  friend struct detail::access;

  primitive::half_storage state_;
};

} // namespace falx::detail::narrow

namespace sycl {
using half = falx::detail::narrow::half;
} // namespace sycl

namespace falx::detail {

/// `std::is_floating_point_v`, with half.
template <class T>
inline constexpr bool is_floating_v =
    std::is_floating_point_v<T> || std::is_same_v<std::remove_cv_t<T>, sycl::half>;

} // namespace falx::detail

template <> struct std::hash<sycl::half> : falx::detail::narrow::hash {};

/// What holds for every IEEE 754 format comes from float.
template <> struct std::numeric_limits<sycl::half> : std::numeric_limits<float> {
  static constexpr int digits = 11;
  static constexpr int digits10 = 3;
  static constexpr int max_digits10 = 5;
  static constexpr int min_exponent = -13;
  static constexpr int min_exponent10 = -4;
  static constexpr int max_exponent = 16;
  static constexpr int max_exponent10 = 4;

  FALX_HD static constexpr sycl::half min() noexcept { return 0x1p-14F; }
  FALX_HD static constexpr sycl::half max() noexcept { return 65504.0F; }
  FALX_HD static constexpr sycl::half lowest() noexcept { return -65504.0F; }
  FALX_HD static constexpr sycl::half epsilon() noexcept { return 0x1p-10F; }
  FALX_HD static constexpr sycl::half round_error() noexcept { return 0.5F; }
  FALX_HD static constexpr sycl::half denorm_min() noexcept { return 0x1p-24F; }
  FALX_HD static constexpr sycl::half infinity() noexcept { return __builtin_huge_valf(); }
  FALX_HD static constexpr sycl::half quiet_NaN() noexcept { return __builtin_nanf(""); }
  FALX_HD static constexpr sycl::half signaling_NaN() noexcept {
    return __builtin_bit_cast(sycl::half, std::uint16_t{0x7d00});
  }
};
