// From core's objects to the backend's.
#pragma once

#include "backends/level_zero/device/device.hpp"
#include "core/devices/platform.hpp"

namespace falx::runtime::level_zero {

inline constexpr sycl::backend this_backend = sycl::backend::ext_oneapi_level_zero;

/// Throws `errc::backend_mismatch` for a device of another backend.
inline level_zero_device &backend_of(device_state &device) {
  native_of(this_backend, device);
  return static_cast<level_zero_device &>(*device.backend);
}

/// The driver's context behind SYCL's.
inline context &home_of(context_state &owner) {
  return *backend_of(owner.worker_for(*owner.devices.front())).home;
}

} // namespace falx::runtime::level_zero
