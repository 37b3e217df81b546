// Memory and kernels belong to one context of a driver's. So each context that the user brings gets stand-ins
// for its devices, which core takes for those of another platform, and which the user never sees.
#pragma once

#include "core/devices/platform.hpp"

#include <functional>

namespace falx::runtime::spirv {

/// One for each of the devices, in the same order. They are never destroyed.
std::vector<device_state *>
make_stand_ins(std::span<device_state *const> devices,
               const std::function<std::unique_ptr<runtime::device>(device_state &)> &make_backend);

/// Throws `errc::backend_mismatch` if there are none, since the driver's functions may then not be loaded.
std::vector<platform_state *> platforms_of(sycl::backend kind);

} // namespace falx::runtime::spirv
