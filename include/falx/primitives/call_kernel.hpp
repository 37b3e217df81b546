// The one place from which a user's kernel is called.
#pragma once

#include <falx/abi/config.hpp>

namespace falx::primitive {
inline namespace FALX_FLOW {

/// The plugin takes a kernel's attributes from the function that this calls, and from no other.
template <class Kernel, class... Args> FALX_HD inline void call_kernel(const Kernel &kernel, Args &&...args) {
  kernel(static_cast<Args &&>(args)...);
}

} // namespace FALX_FLOW
} // namespace falx::primitive
