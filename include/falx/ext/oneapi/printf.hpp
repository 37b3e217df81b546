// oneAPI's `printf`, which is C's: kernels may call that too.
#pragma once

#include <falx/device/numbers/narrow_float.hpp>

#include <cstdio>

namespace sycl::ext::oneapi::experimental {

/// 16-bit floating-point arguments are promoted as a float is.
template <class... Args> FALX_HD int printf(const char *format, Args... arguments) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-security"
  return ::printf(
      format,
      static_cast<std::conditional_t<falx::detail::narrow::is_narrow_v<Args>, float, Args>>(arguments)...);
#pragma GCC diagnostic pop
}

} // namespace sycl::ext::oneapi::experimental
