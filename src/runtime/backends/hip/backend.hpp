// AMD's GPUs, through ROCm's HIP runtime.
#pragma once

#include "backends/hip/expected.hpp"
#include "core/devices/backend.hpp"

namespace falx::runtime::hip {

discovery discover();

} // namespace falx::runtime::hip
