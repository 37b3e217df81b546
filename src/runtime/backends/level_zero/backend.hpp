// The GPUs of any Level Zero driver, which take the same SPIR-V as OpenCL's devices.
#pragma once

#include "core/devices/backend.hpp"

namespace falx::runtime::level_zero {

discovery discover();

} // namespace falx::runtime::level_zero
