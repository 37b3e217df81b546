// From core's objects to the backend's.
#pragma once

#include "backends/opencl/device/device.hpp"
#include "core/devices/platform.hpp"

#include <falx/abi/runtime/opencl.hpp>

namespace falx::runtime::opencl {

/// Throws `errc::backend_mismatch` for a device of another backend.
opencl_device &backend_of(device_state &device);
/// That of the first device, as it works in this context.
opencl_device &backend_of(context_state &context);

/// Throws `errc::invalid` unless `owner`, the context of the user's `what`, is that of `context`.
void check_context(cl_context owner, context_state &context, const char *what);

/// A further reference, for the user.
template <class Object> Object *retained(Object *object) {
  intrusive_ptr_add_ref(object);
  return object;
}

} // namespace falx::runtime::opencl
