// How the compiler holds a 16-bit floating-point number.
//
// There is no arithmetic here. Callers widen to float, operate and narrow: that rounds +, -, *, / and sqrt
// correctly, and LLVM turns it back into one instruction where the target has one.
#pragma once

#include <falx/abi/config.hpp>

#if defined(FALX_FLOW_NVCC) || !defined(__FLT16_MAX__)
#include <falx/primitives/integer_half.hpp>
#else

/// Goes on the first declaration of `sycl::half`.
#define FALX_HALF_ABI

namespace falx::primitive {

using half_storage = _Float16;

inline namespace FALX_FLOW {

FALX_HD constexpr half_storage to_half(float value) noexcept { return static_cast<half_storage>(value); }
FALX_HD constexpr half_storage to_half(double value) noexcept { return static_cast<half_storage>(value); }
FALX_HD constexpr float from_half(half_storage value) noexcept { return static_cast<float>(value); }

/// Float is too narrow for this one: it would round twice.
FALX_HD inline half_storage half_fma(half_storage a, half_storage b, half_storage c) noexcept {
#if __has_builtin(__builtin_elementwise_fma)
  return __builtin_elementwise_fma(a, b, c);
#else
  return to_half(static_cast<double>(a) * static_cast<double>(b) + static_cast<double>(c));
#endif
}

} // namespace FALX_FLOW
} // namespace falx::primitive

#endif
