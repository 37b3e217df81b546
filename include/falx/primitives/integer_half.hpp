// 16-bit floating-point numbers for compilers without `_Float16`: NVIDIA's in device code, and the older
// clang inside many editors.
#pragma once

#include <falx/abi/config.hpp>

#include <cstdint>

/// Here a half is passed in an integer register, so it must not share symbols with that of the other flows.
#define FALX_HALF_ABI __attribute__((abi_tag("integer")))

namespace falx::primitive {
inline namespace FALX_FLOW {
inline namespace integer_half {

enum class half_storage : std::uint16_t {};

/// Rounds to nearest, and ties to even.
FALX_HD constexpr half_storage encode_half(double value) noexcept {
  const auto bits = __builtin_bit_cast(std::uint64_t, value);
  const std::uint64_t sign = bits >> 48 & 0x8000, fraction = bits & ((1ULL << 52) - 1);
  const int exponent = static_cast<int>(bits >> 52 & 0x7ff) - 1023;
  if (exponent > 15)
    return half_storage(sign | (exponent == 1024 && fraction != 0 ? 0x7e00 : 0x7c00));
  if (exponent < -25)
    return half_storage(sign);
  const int dropped = exponent < -14 ? 28 - exponent : 42;
  const std::uint64_t significand = fraction | 1ULL << 52;
  const std::uint64_t rounded =
      (significand + (1ULL << (dropped - 1)) - 1 + (significand >> dropped & 1)) >> dropped;
  // The leading bit, and a carry out of it, add to the exponent.
  return half_storage(sign | (rounded + (exponent < -14 ? 0 : (exponent + 14) << 10)));
}

FALX_HD constexpr float decode_half(half_storage value) noexcept {
  const auto bits = static_cast<std::uint32_t>(value);
  const std::uint32_t exponent = bits >> 10 & 0x1f, fraction = bits & 0x3ff;
  const float magnitude =
      exponent == 0
          ? static_cast<float>(fraction) * 0x1p-24F
          : __builtin_bit_cast(float, (exponent == 31 ? 255 : exponent + 112) << 23 | fraction << 13);
  return bits >> 15 != 0 ? -magnitude : magnitude;
}

#ifdef FALX_FLOW_NVCC
FALX_HD inline half_storage convert_to_half(float value) noexcept {
  NV_IF_ELSE_TARGET(NV_IS_DEVICE,
                    (std::uint16_t bits; asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
                     return half_storage{bits};),
                    (return encode_half(value);))
}

FALX_HD inline float convert_from_half(half_storage value) noexcept {
  NV_IF_ELSE_TARGET(NV_IS_DEVICE,
                    (float wide;
                     asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(static_cast<std::uint16_t>(value)));
                     return wide;),
                    (return decode_half(value);))
}
#else
inline half_storage convert_to_half(float value) noexcept { return encode_half(value); }
inline float convert_from_half(half_storage value) noexcept { return decode_half(value); }
#endif

FALX_HD constexpr half_storage to_half(double value) noexcept { return encode_half(value); }
FALX_HD constexpr half_storage to_half(float value) noexcept {
  return __builtin_is_constant_evaluated() ? encode_half(value) : convert_to_half(value);
}
FALX_HD constexpr float from_half(half_storage value) noexcept {
  return __builtin_is_constant_evaluated() ? decode_half(value) : convert_from_half(value);
}

FALX_HD inline half_storage half_fma(half_storage a, half_storage b, half_storage c) noexcept {
  return to_half(static_cast<double>(from_half(a)) * from_half(b) + from_half(c));
}

} // namespace integer_half
} // namespace FALX_FLOW
} // namespace falx::primitive
